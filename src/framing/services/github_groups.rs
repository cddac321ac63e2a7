//! The groups in which GitHub's runner describes the machine and each step.

use super::github::{StepKind, start_at};
use crate::framing::out::Out;
use crate::framing::scan::{self, contains, split_once, starts_with_any};
use crate::framing::script::Script;
use crate::framing::signal::Signal;
use crate::framing::stream::{self, Stream};
use crate::model::Place;

/// The inside of a group that the runner wrote.
pub enum Block {
    /// After `Run …`, which a script can print too. `copied` is for text from the page,
    /// where a group is only indented.
    Title {
        title: Vec<u8>,
        copied: bool,
    },
    Header(Header),
    /// The words so far, and their first line.
    System(Vec<String>, u64),
    Image,
    /// After a title that may be TheRock's.
    Subproject(String),
}

impl Block {
    pub fn line(self, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
        let is_tag = text.starts_with(b"##[");
        let next = match self {
            Block::Title { copied: false, .. } if text.trim_ascii().is_empty() => self,
            Block::Title { title, copied } => return first_line(&title, copied, stream, out, text),
            Block::Header(header) => return header.line(stream, out, text),
            Block::Subproject(name) => {
                if contains(text, "uper-project")
                    || contains(text, "Sub-project")
                    || contains(text, "TheRock")
                {
                    stream.divert(out, Place { subproject: Some(name), ..stream.place.clone() });
                }
                return false;
            }
            Block::System(mut words, line) if !is_tag && words.len() < 4 => {
                words.push(scan::name(text));
                Block::System(words, line)
            }
            Block::Image if !is_tag => {
                let (key, value) = split_once(text, ": ").unwrap_or_default();
                let name = match key {
                    b"Image" | b"Environment" => "runner-image",
                    b"Version" => "runner-image-version",
                    _ => return false,
                };
                stream.signal(out, Signal::platform(name, scan::name(value)));
                Block::Image
            }
            ended => {
                ended.finish(stream, out);
                return false;
            }
        };
        stream.output(out, text);
        stream.block = Some(stream::Block::GitHub(next));
        true
    }

    pub fn finish(self, stream: &mut Stream, out: &mut Out) {
        match self {
            Block::Header(header) => header.finish(stream, out),
            Block::System(words, line) if !words.is_empty() => {
                out.signal_at(stream.lane, line, Signal::platform("os", words.join(" ")));
            }
            _ => {}
        }
    }
}

/// A step's header repeats its title as the first line of its script, or lists an action's inputs.
fn first_line(title: &[u8], copied: bool, stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    let names_action =
        !title.contains(&b' ') && (title.contains(&b'@') || title.starts_with(b"./"));
    let step = match text.trim_ascii() {
        b"with:" | b"env:" | b"##[endgroup]" if names_action || title.starts_with(b"docker://") => {
            StepKind::Action
        }
        line if without_colour(line) == title.trim_ascii() => StepKind::Script,
        // With nothing in the group, its title is the whole command.
        b"##[endgroup]" if !copied => {
            let line = out.number.saturating_sub(1);
            start_at(stream, out, line, format!("Run {}", scan::name(title)), StepKind::Script);
            out.signal_at(stream.lane, line, Signal::Command(scan::name(title)));
            return false;
        }
        _ => return false,
    };
    start_at(stream, out, out.number.saturating_sub(1), format!("Run {}", scan::name(title)), step);
    let part = if step == StepKind::Script { Field::Script } else { Field::Settings };
    let indent = if copied { text.len() - text.trim_ascii_start().len() } else { 0 };
    let header =
        Header { part, copied, indent, script: Script::default(), variables: Script::default() };
    header.line(stream, out, text)
}

/// The script, shell, inputs and variables of a step, none of which is output.
pub struct Header {
    part: Field,
    copied: bool,
    indent: usize,
    script: Script,
    variables: Script,
}

#[derive(PartialEq, Eq)]
enum Field {
    Script,
    Settings,
    Variables,
}

impl Header {
    fn line(mut self, stream: &mut Stream, out: &mut Out, line: &[u8]) -> bool {
        let (margin, text) = line.split_at(self.indent.min(line.len()));
        let is_setting = || starts_with_any(text, &["  ", "env:", "with:"]);
        let is_outside =
            !margin.trim_ascii().is_empty() || (self.part != Field::Script && !is_setting());
        if starts_with_any(line, &["##[endgroup]", "##[group]"]) || (self.copied && is_outside) {
            self.finish(stream, out);
            return false;
        }
        match self.part {
            Field::Script if text.starts_with(b"shell: ") => self.part = Field::Settings,
            Field::Script => self.script.push(out, without_colour(text)),
            Field::Settings if text.trim_ascii_end() == b"env:" => self.part = Field::Variables,
            Field::Settings => {}
            Field::Variables => self.variables.push(out, &export(text).unwrap_or_default()),
        }
        stream.block = Some(stream::Block::GitHub(Block::Header(self)));
        true
    }

    fn finish(self, stream: &mut Stream, out: &mut Out) {
        self.variables.send_as(Signal::Variables, stream, out);
        self.script.send(stream, out);
    }
}

/// `gh` spells out a script's colour, and the first script may come too late for that to be noticed.
fn without_colour(line: &[u8]) -> &[u8] {
    line.strip_prefix(b"^[[36;1m").and_then(|line| line.strip_suffix(b"^[[0m")).unwrap_or(line)
}

/// `  NAME: value` as a line of a shell script.
fn export(line: &[u8]) -> Option<Vec<u8>> {
    let (name, value) = split_once(line.strip_prefix(b"  ")?, ": ")?;
    let is_name = name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    (is_name && !value.contains(&b'\'')).then(|| [b"export ", name, b"='", value, b"'"].concat())
}
