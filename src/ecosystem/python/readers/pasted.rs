//! The output of `pip freeze` with no command before it, as people paste it beside an error.

use super::requirement::{frozen, is_aside, split};
use super::{Ending, Entry, Program, PythonEvent, Report, freeze, tox};
use crate::model::Location;
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::pattern;
use crate::text::shell::Invocation;

pub const READER: Registration = Registration::starting::<Pasted>(&[]);

/// What people paste is short, and every line up to here is looked at.
const LAST_LINE: Location = Location { file: 0, line: 2000 };

#[derive(Default)]
struct Pasted {
    pins: Vec<Entry>,
    /// What the text above the pins calls them.
    claim: Claim,
    /// Whether a command or an installer has spoken, which accounts for any pins that follow.
    has_installer: bool,
    /// What the line straight after the pins claims. It is a stray among them if more follow.
    interruption: Option<Claim>,
    is_over: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Claim {
    /// No words introduce them.
    #[default]
    Bare,
    Freeze,
    /// The versions that the writer thought worth giving.
    Some,
    /// What was asked for, or what another build had.
    Requested,
}

impl Reader for Pasted {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let text = line.text;
        let pin = frozen(text, line.at);
        match (self.interruption.take(), &pin) {
            (Some(_), Some(_)) => self.doubt(),
            (Some(claim), None) => {
                self.end(events);
                self.claim = claim;
            }
            (None, _) => {}
        }
        if let Some(pin) = pin {
            self.pins.push(pin);
        } else if text.starts_with("# via") || split(text).is_some_and(|(_, it)| is_range(&it)) {
            self.claim = Claim::Requested;
        } else if matches!(text, "..." | "…" | "[...]" | "(...)") {
            self.doubt();
        } else if !self.pins.is_empty() && text.starts_with(['#', '-']) && !text.starts_with("##") {
            // pip's own comments, and editable installs with no name.
        } else if !is_aside(text) && !is_markup(text) {
            if self.pins.last().is_some_and(|pin| pin.at.plus(1) == line.at) && !text.ends_with(':')
            {
                self.interruption = Some(claim(text));
            } else {
                self.end(events);
                self.claim = claim(text);
            }
            self.has_installer |= is_installer(text);
            self.is_over |= freeze::bare_echo(line).or(tox::echoed_command(text)).is_some();
        }
        self.is_over |= line.at >= LAST_LINE;
        if self.is_over {
            self.pins.clear();
        }
        self.after_script()
    }

    fn script(&mut self, commands: &[Invocation], _: Location, _: &mut Events) {
        self.is_over |= commands.iter().any(freeze::prints_pins);
        // What a command prints first is its own output, whatever that is.
        (self.claim, self.interruption) = (Claim::Requested, None);
    }

    fn after_script(&self) -> Next {
        Next::line_if(!self.is_over)
    }

    fn end(&mut self, events: &mut Events) {
        let present = std::mem::take(&mut self.pins);
        let Some(at) = present.last().map(|last| last.at) else { return };
        let is_sorted = present.is_sorted_by_key(|pin| pin.name.bytes().next());
        let ending = match self.claim {
            Claim::Requested => return,
            Claim::Freeze => Ending::Whole,
            _ if self.has_installer => return,
            Claim::Bare if is_sorted && present.len() > 1 => Ending::Whole,
            Claim::Bare | Claim::Some => Ending::Mentioned,
        };
        self.is_over |= ending == Ending::Whole;
        let report = Report { present, ..Report::new(Program::Listing, ending) };
        events.emit(at, Event::Pasted(Box::new(PythonEvent::Report(report))));
    }
}

impl Pasted {
    /// The pins are at most a part of the environment.
    fn doubt(&mut self) {
        if self.claim != Claim::Requested {
            self.claim = Claim::Some;
        }
    }
}

fn is_range(specifier: &str) -> bool {
    pattern!(r"^(?:[<>]=?|[!~]=)[0-9]").is_match(specifier)
}

fn is_markup(text: &str) -> bool {
    pattern!(r"^(?:</?[a-z]+>|[-=_*]{3,})+$").is_match(text)
}

fn claim(text: &str) -> Claim {
    let requested =
        pattern!(r"(?i-u:requirements|constraints|setup\.(?:py|cfg)|pyproject|\bpin|\bfix)");
    let of_good_build = pattern!(
        r"(?i-u:\bworks\b|(?:that|which) work|(?:^|the |last )(?:working|good|passing)\b)"
    );
    let is_error = pattern!(r"^(?:E +)?[A-Za-z_.]+(?:Error|Exception)(?::|$)").is_match(text);
    match () {
        () if is_error => Claim::Bare,
        () if of_good_build.is_match(text) => Claim::Requested,
        () if pattern!(r"(?i-u:relevant|grep|excerpt|partial)").is_match(text) => Claim::Some,
        () if pattern!(r"(?i-u:freeze)").is_match(text) => Claim::Freeze,
        () if requested.is_match(text) => Claim::Requested,
        () => Claim::Some,
    }
}

/// Resolvers list pins when they plan, and when they find a conflict.
fn is_installer(text: &str) -> bool {
    let installer = pattern!(concat!(
        r"^(?:Collecting |Requirement already |Successfully installed |Resolved [0-9]|Package  ",
        r"|Installed [0-9]|The conflict is caused|Would install|# This file (?:is|was) autogen)",
    ));
    installer.is_match(text)
}
