//! CMake's output, from version 2.8 on: status lines, messages, and the lists that span lines.

mod command;
mod features;
mod launches;
pub mod messages;
mod printed;
mod status;
mod variables;

pub use command::{CacheEntry, Configure, Seen};
pub use features::state_of;
pub use launches::COMMANDS;

use super::{NativeEvent, Target, TargetList, banners};
use crate::model::{Location, RemarkKind};
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::starts_with_any;

pub const OUTPUT: Registration = Registration::starting::<Output>(&[
    "-- ",
    "CMake Warning",
    "CMake Error",
    PRESET_HEADING,
    "No package '",
    "Package ",
    "CMake Generate step failed",
    "The C compiler identification",
    "The CXX compiler identification",
    RELAYED[0],
    RELAYED[1],
    RELAYED[2],
]);

/// How `uv -v`, Visual Studio and Gradle start a status line that they pass on.
const RELAYED: [&str; 3] = ["DEBUG -- ", "1> [CMake] -- ", "C/C++: -- "];
const PRESET_HEADING: &str = "Preset CMake variables:";
/// What a message says of packages and features comes well within this many bytes.
const LONGEST_MESSAGE: usize = 2048;
/// A status line shorter than this was not wrapped by whatever relayed it.
const NARROWEST_WRAP: usize = 40;

/// What the next line may continue.
#[derive(Default)]
enum Carried {
    #[default]
    None,
    PresetVariables,
    /// A warning or an error, whose text is indented under its heading.
    Message {
        at: Location,
        indent: usize,
        text: String,
    },
    /// A status line that uv or a terminal may have wrapped.
    Wrapped {
        at: Location,
        text: String,
    },
    Features {
        enabled: bool,
    },
    /// TheRock's list of the targets that a family expands to.
    Targets {
        at: Location,
        list: TargetList,
    },
}

#[derive(Default)]
struct Output {
    block: Carried,
    /// Whether a configure is running in cmake-gui, whose status lines have no dashes.
    is_bare: bool,
}

impl Reader for Output {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let relayed = RELAYED.iter().find(|start| line.text.starts_with(*start));
        let text = &line.text[relayed.map_or(0, |start| start.len() - "-- ".len())..];
        let line = &Line { text, ..*line };
        if !self.block.take_line(line, events) {
            self.block.close(events);
            self.block = self.open(line, events).unwrap_or_default();
        }
        Next::line_if(self.is_bare || !matches!(self.block, Carried::None))
    }

    fn end(&mut self, events: &mut Events) {
        self.block.close(events);
        self.is_bare = false;
    }
}

impl Output {
    fn open(&mut self, line: &Line, events: &mut Events) -> Option<Carried> {
        let Line { text, at, .. } = *line;
        self.is_bare =
            !text.starts_with("-- ") && (self.is_bare || status::compiler(text).is_some());
        if !self.is_bare || text.starts_with("CMake ") {
            return open(line, events);
        }
        self.is_bare = !starts_with_any(text, &["Configuring done", "Configuring incomplete"]);
        // With no dashes, a wrapped line cannot be told from the next.
        read_status(text, at, events);
        None
    }
}

impl Carried {
    fn close(&mut self, events: &mut Events) {
        match std::mem::take(self) {
            Carried::Message { at, text, .. } => {
                if let Some(event) = status::missing(&text) {
                    events.own(at, event);
                }
                report_feature(at, features::in_message(&text), events);
            }
            Carried::Targets { at, list } if !list.targets.is_empty() => {
                events.own(at, NativeEvent::TargetsStated(list));
            }
            _ => {}
        }
    }

    /// Returns whether the line belongs to this block.
    fn take_line(&mut self, line: &Line, events: &mut Events) -> bool {
        let is_status = line.text.starts_with("-- ") || line.text == "--";
        let item = || line.text.trim_start_matches(['-', ' ']).strip_prefix("* ");
        match self {
            Carried::None => false,
            Carried::PresetVariables | Carried::Features { .. } | Carried::Message { .. }
                if line.text.is_empty() =>
            {
                true
            }
            Carried::PresetVariables => preset_variable(line)
                .map(|variable| events.own(line.at, NativeEvent::PresetVariable(variable)))
                .is_some(),
            Carried::Message { at, indent, text } => {
                let continues = !is_status && line.indent > *indent;
                if text.is_empty() {
                    *at = line.at;
                }
                if continues && text.len() < LONGEST_MESSAGE {
                    append(text, line.text);
                }
                continues || line.text == "(message):"
            }
            Carried::Wrapped { at, text } => {
                let continues = !is_status
                    && !line.text.is_empty()
                    && !line.text.starts_with("CMake ")
                    && text.len() + line.text.len() < 8 * NARROWEST_WRAP;
                if continues {
                    let awaited_path = text.ends_with(':') && line.text.contains(['/', '\\']);
                    append(text, line.text);
                    if awaited_path && let Some(event) = status::found(text) {
                        events.own(*at, event);
                    }
                    // The line alone was reported already. This adds only what the wrap cut off.
                    if let Some(event) = text
                        .contains("(found ")
                        .then(|| status::found(text))
                        .flatten()
                        .or_else(|| status::check(text))
                    {
                        events.own(*at, event);
                        return false;
                    }
                }
                continues
            }
            Carried::Features { enabled } => item()
                .map(|item| report_feature(line.at, features::in_list(item, *enabled), events))
                .is_some(),
            Carried::Targets { list, .. } => {
                let target = item().and_then(|item| Target::named(item.split(' ').next()?));
                list.targets.len() < TargetList::MOST
                    && target.map(|target| list.targets.push(target)).is_some()
            }
        }
    }
}

/// Reads a line outside any block, and returns the block that it opens.
fn open(line: &Line, events: &mut Events) -> Option<Carried> {
    let Line { text, at, indent } = *line;
    if let Some(text) = text.strip_prefix("-- ") {
        return read_status(text.trim_start(), at, events);
    }
    if text.starts_with("CMake Warning") || text.starts_with("CMake Error") {
        return Some(Carried::Message { at, indent, text: String::new() });
    }
    if text.starts_with("CMake Generate step failed") {
        events.own(at, NativeEvent::ConfigureFailed);
    } else if let Some(event) = status::missing(text) {
        events.own(at, event);
    }
    (text == PRESET_HEADING).then_some(Carried::PresetVariables)
}

fn read_status(text: &str, at: Location, events: &mut Events) -> Option<Carried> {
    let (verb, _) = text.split_once(' ')?;
    // These come by the thousand.
    if matches!(verb, "Installing:" | "Up-to-date:" | "Generating" | "Detecting" | "Resolving") {
        return None;
    }
    match text {
        "The following features have been enabled:" | "Enabled features:" => {
            return Some(Carried::Features { enabled: true });
        }
        "The following features have been disabled:" | "Disabled features:" => {
            return Some(Carried::Features { enabled: false });
        }
        "Configured AMDGPU Targets:" => {
            return Some(Carried::Targets { at, list: TargetList::default() });
        }
        _ => {}
    }
    if let Some((tool, version)) =
        banners::labelled(text).or_else(|| banners::labelled(after_speaker(text)?))
    {
        events.tool(at, tool, version);
    }
    let readers = [
        status::check,
        status::found,
        status::compiler,
        status::compiler_path,
        status::ending,
        status::missing,
    ];
    let event = readers.iter().find_map(|read| read(text));
    let is_whole = match &event {
        Some(NativeEvent::Package { value, .. }) => value.text().is_some(),
        event => event.is_some(),
    };
    match event.or_else(|| TargetList::of_statement(text).map(NativeEvent::TargetsStated)) {
        Some(event) => events.own(at, event),
        None => report_feature(at, features::in_status(text), events),
    }
    if let Some((label, list)) = TargetList::kept(text) {
        events.own(at, NativeEvent::TargetsKept { label, list });
    }
    let may_wrap = matches!(verb, "Found" | "Performing" | "Looking")
        && text.len() >= NARROWEST_WRAP
        || verb == "Found" && text.ends_with(':') && text.split(' ').count() == 2;
    (may_wrap && !is_whole).then(|| Carried::Wrapped { at, text: text.to_owned() })
}

/// A feature is a fact of its project, and a remark that keeps the reason.
fn report_feature(at: Location, remark: Option<RemarkKind>, events: &mut Events) {
    if let Some(RemarkKind::Feature { name, enabled, .. }) = &remark {
        events.own(at, NativeEvent::Feature { name: name.clone(), enabled: *enabled });
    }
    events.remark(at, remark);
}

/// What follows the name of the project that says it: `Name: CUDA detected: 12.1`.
fn after_speaker(text: &str) -> Option<&str> {
    let (speaker, rest) = text.split_once(": ")?;
    (!speaker.contains(' ') && rest.starts_with("CUDA detected")).then_some(rest)
}

/// `NAME:TYPE="value"`
fn preset_variable(line: &Line) -> Option<CacheEntry> {
    let mut variable = CacheEntry::parse(line.text, line.at)?;
    variable.value = Some(variable.value?.strip_prefix('"')?.strip_suffix('"')?.to_owned());
    Some(variable)
}

fn append(text: &mut String, line: &str) {
    for word in line.split_whitespace() {
        if !text.is_empty() {
            text.push(' ');
        }
        text.push_str(word);
    }
}
