//! The output of `pip freeze` with no command before it, as people paste it beside an error.

use super::requirement::{frozen, is_aside, split};
use super::{Ending, Entry, Program, PythonEvent, Report, freeze, tox};
use crate::model::Location;
use crate::readers::{Event, Events, Line, Next, Reader, Registration};
use crate::text::shell::Invocation;
use crate::text::{pattern, starts_with_any};

pub const READER: Registration = Registration::starting::<Pasted>(&[]);

/// What people paste is short, and every line up to here is looked at.
const LAST_LINE: Location = Location { file: 0, line: 2000 };
/// Resolvers list pins when they plan, and when they find a conflict.
const INSTALLERS: &[&str] = &[
    "Collecting ",
    "Requirement already ",
    "Successfully installed ",
    "Resolved ",
    "Package  ",
    "Uninstalled ",
    "The conflict is caused",
    "Would install",
];
const MARKUP: &[&str] = &["<details>", "</", "<pre>", "<code>", "---", "==="];

#[derive(Default)]
struct Pasted {
    pins: Vec<Entry>,
    /// The last line of text above the pins.
    heading: String,
    /// The most that they can be, whatever the heading says.
    limit: Claim,
    /// The line straight after the pins. It is a stray among them if more follow.
    interruption: Option<String>,
    /// Whether an installer has spoken, which accounts for the pins that follow.
    has_installer: bool,
    is_over: bool,
}

/// What pins are, from the least to the most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// What was asked for, or what another build had.
    Requested,
    /// The versions that the writer thought worth giving.
    Some,
    /// No words introduce them.
    Bare,
    #[default]
    Freeze,
}

impl Reader for Pasted {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let text = line.text;
        let item = text.strip_prefix("- ").or(text.strip_prefix("* ")).unwrap_or(text);
        let pin = frozen(item.trim_matches('`'), line.at);
        match (self.interruption.take(), &pin) {
            (Some(_), Some(_)) => self.limit_to(Claim::Some),
            (Some(heading), None) => self.start_under(&heading, events),
            (None, _) => {}
        }
        if let Some(pin) = pin {
            if item.len() < text.len() {
                self.limit_to(Claim::Some);
            }
            self.pins.push(pin);
        } else if is_request(item) {
            self.limit_to(Claim::Requested);
        } else if matches!(text, "..." | "…" | "[...]" | "(...)") {
            self.limit_to(Claim::Some);
        } else if !self.is_passed_over(text) {
            self.prose(line, events);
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
        (self.limit, self.interruption) = (Claim::Requested, None);
    }

    fn after_script(&self) -> Next {
        Next::line_if(!self.is_over)
    }

    fn end(&mut self, events: &mut Events) {
        let present = std::mem::take(&mut self.pins);
        let Some(at) = present.last().map(|last| last.at) else { return };
        let is_sorted = present.is_sorted_by_key(|pin| pin.name.bytes().next());
        let ending = match claim(&self.heading).min(self.limit) {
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
    fn limit_to(&mut self, claim: Claim) {
        self.limit = self.limit.min(claim);
    }

    /// Markup, pip's own notes and comments, and editable installs with no name.
    fn is_passed_over(&self, text: &str) -> bool {
        is_aside(text)
            || (starts_with_any(text, MARKUP) && !text.contains(' '))
            || (!self.pins.is_empty() && starts_with_any(text, &["# Editable", "## !!", "-e "]))
    }

    fn prose(&mut self, line: &Line, events: &mut Events) {
        let text = line.text;
        if self.pins.last().is_some_and(|pin| pin.at.plus(1) == line.at) && !text.ends_with(':') {
            self.interruption = Some(text.to_owned());
        } else {
            self.start_under(text, events);
        }
        self.has_installer |= starts_with_any(text, INSTALLERS);
        self.is_over |= freeze::bare_echo(line).or(tox::echoed_command(text)).is_some();
    }

    fn start_under(&mut self, heading: &str, events: &mut Events) {
        self.end(events);
        heading.clone_into(&mut self.heading);
        self.limit = Claim::default();
    }
}

/// A line that only a requirements file has, or a diff of two freezes.
fn is_request(text: &str) -> bool {
    let is_range = |text| {
        let has_sign = str::contains(text, ['<', '>', '~']) && !str::contains(text, ' ');
        has_sign && split(text).is_some_and(|(_, range)| range.contains(char::is_numeric))
    };
    starts_with_any(text, &["# via", "--hash"])
        || is_range(text)
        || (text.starts_with('+') && text.contains("=="))
}

fn claim(heading: &str) -> Claim {
    let error = pattern!(r"^(?:E +)?[A-Za-z_.]+(?:Error|Exception)(?::|$)");
    let of_good_build = pattern!(
        r"(?i-u:\bworks\b|(?:that|which) work|(?:^|the |last )(?:working|good|passing)\b)"
    );
    let requested = pattern!(
        r"(?i-u:requirements|constraints|setup\.(?:py|cfg)|pyproject|compile|\bpin|\bfix)"
    );
    match () {
        () if heading.is_empty() || error.is_match(heading) => Claim::Bare,
        () if of_good_build.is_match(heading) => Claim::Requested,
        () if pattern!(r"(?i-u:relevant|grep|excerpt|partial)").is_match(heading) => Claim::Some,
        () if heading.to_ascii_lowercase().contains("freeze") => Claim::Freeze,
        () if requested.is_match(heading) => Claim::Requested,
        () => Claim::Some,
    }
}
