//! GitHub Actions: the raw log, and text copied from the page. Azure shares its `##[tags]`.

use super::{clipped, conclude};
use crate::framing::containers::buildkit;
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, contains, number_after, split_once, starts_with_any};
use crate::framing::script::Script;
use crate::framing::signal::Signal;
use crate::framing::stream::{self, Stream};
use crate::snapshot::{Outcome, Place};

pub const MARKERS: &[Marker] = &[
    ("##[group]", group),
    ("::group::", group),
    ("##[endgroup]", end_group),
    ("::endgroup::", end_group),
    ("##[error]", error),
    ("##[warning]", annotation),
    ("##[notice]", annotation),
    ("##[debug]", |_, _, _| true),
    ("##[start-action ", |_, _, _| true),
    ("##[end-action ", |_, _, _| true),
    ("##[command]", command),
    ("[command]", command),
    ("Current runner version: ", |stream, out, _| start(stream, out, "Set up job", Step::Action)),
    ("Post job cleanup.", |stream, out, _| start(stream, out, "Post job cleanup", Step::Action)),
    ("Cleaning up orphan processes", |stream, out, _| {
        end_step(stream, out);
        conclude(stream, out, Outcome::Success)
    }),
    ("Error: Process completed with exit code ", |stream, out, code| {
        fail(stream, out, Signal::failed(scan::number(code)), Outcome::Failure)
    }),
    ("Error: The operation was canceled.", |stream, out, _| cancel(stream, out)),
    ("This step has been truncated due to its large size", |stream, out, _| clipped(stream, out)),
    ("Run ", |stream, _, title| {
        stream.block =
            Some(stream::Block::GitHub(Block::Title { title: title.to_vec(), copied: true }));
        false
    }),
];

/// What kind of step is running, which decides what an error in it means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// A script fails by its exit code. Other errors are annotations on its output.
    Script,
    /// An action fails by reporting an error.
    Action,
}

pub fn start(stream: &mut Stream, out: &mut Out, name: &str, step: Step) -> bool {
    start_at(stream, out, out.number, name.to_owned(), step);
    true
}

fn start_at(stream: &mut Stream, out: &mut Out, line: u64, name: String, step: Step) {
    end_step(stream, out);
    stream.job.step = Some(step);
    out.signal_at(stream.lane, line, Signal::StepStarted(name));
}

/// A step that ends with no error has passed.
pub fn end_step(stream: &mut Stream, out: &mut Out) {
    stream.surface(out);
    if stream.job.step.take().is_some() {
        stream.signal(out, Signal::ended(Outcome::Success));
    }
}

fn fail(stream: &mut Stream, out: &mut Out, end: Signal, outcome: Outcome) -> bool {
    stream.job.step = None;
    stream.outer_signal(out, end);
    conclude(stream, out, outcome)
}

fn cancel(stream: &mut Stream, out: &mut Out) -> bool {
    fail(stream, out, Signal::ended(Outcome::Cancelled), Outcome::Cancelled)
}

fn error(stream: &mut Stream, out: &mut Out, message: &[u8]) -> bool {
    const CANCELLED: &[&str] = &[
        "The operation was canceled",
        "The Operation will be canceled",
        "The runner has received a shutdown signal",
        "The run was canceled",
    ];
    const STOPPED: &[&str] =
        &["The action ", "The job ", "The task has timed out", "Script failed with"];
    if starts_with_any(message, CANCELLED) {
        return cancel(stream, out);
    }
    let exit_code = match message.strip_prefix(b"Process completed with exit code ") {
        Some(code) => scan::number(code),
        None => number_after(message, " exited with code '"),
    };
    if exit_code.is_some() {
        return fail(stream, out, Signal::failed(exit_code), Outcome::Failure);
    }
    annotation(stream, out, message);
    if stream.job.step == Some(Step::Action) || starts_with_any(message, STOPPED) {
        // More of the message may follow, so the step stays open.
        stream.job.step = None;
        stream.outer_signal(out, Signal::Result(Outcome::Failure));
        stream.verdict(out, Outcome::Failure);
    }
    true
}

/// Problem matchers put a tag before a program's own line, even a line of BuildKit's.
fn annotation(stream: &mut Stream, out: &mut Out, message: &[u8]) -> bool {
    stream.signal(out, Signal::Recognised);
    if !(message.starts_with(b"#") && buildkit::line(stream, out, message)) {
        stream.output(out, message);
    }
    true
}

fn command(stream: &mut Stream, out: &mut Out, command: &[u8]) -> bool {
    // Azure runs each script from a temporary file, after showing what is in it.
    let is_wrapper = contains(command, "_temp") && stream.job.service == super::Service::Azure;
    if !is_wrapper {
        stream.surface(out);
        Script::of(out, command).send(stream, out);
    }
    true
}

fn group(stream: &mut Stream, out: &mut Out, title: &[u8]) -> bool {
    stream.signal(out, Signal::Recognised);
    let block = match title.trim_ascii_end() {
        b"Operating System" => Block::System(Vec::new(), out.number + 1),
        b"Runner Image" | b"Virtual Environment" => Block::Image,
        [b'R', b'u', b'n', b' ', title @ ..] => {
            Block::Title { title: title.to_vec(), copied: false }
        }
        title if title.starts_with(b"Download immutable") => return annotation(stream, out, title),
        title => match title.strip_suffix(b" configure") {
            Some(name) => Block::Subproject(scan::name(name)),
            None => return true,
        },
    };
    stream.block = Some(stream::Block::GitHub(block));
    true
}

fn end_group(stream: &mut Stream, out: &mut Out, _: &[u8]) -> bool {
    if !stream.containers.is_running_step() {
        stream.end_diversion(out);
    }
    true
}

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
            Step::Action
        }
        line if line == title.trim_ascii() => Step::Script,
        _ => return false,
    };
    start_at(stream, out, out.number.saturating_sub(1), format!("Run {}", scan::name(title)), step);
    let part = if step == Step::Script { Part::Script } else { Part::Settings };
    let indent = if copied { text.len() - text.trim_ascii_start().len() } else { 0 };
    let header =
        Header { part, copied, indent, script: Script::default(), variables: Script::default() };
    header.line(stream, out, text)
}

/// The script, shell, inputs and variables of a step, none of which is output.
pub struct Header {
    part: Part,
    copied: bool,
    indent: usize,
    script: Script,
    variables: Script,
}

#[derive(PartialEq, Eq)]
enum Part {
    Script,
    Settings,
    Variables,
}

impl Header {
    fn line(mut self, stream: &mut Stream, out: &mut Out, line: &[u8]) -> bool {
        let (margin, text) = line.split_at(self.indent.min(line.len()));
        let is_setting = || starts_with_any(text, &["  ", "env:", "with:"]);
        let is_outside =
            !margin.trim_ascii().is_empty() || (self.part != Part::Script && !is_setting());
        if starts_with_any(line, &["##[endgroup]", "##[group]"]) || (self.copied && is_outside) {
            self.finish(stream, out);
            return false;
        }
        match self.part {
            Part::Script if text.starts_with(b"shell: ") => self.part = Part::Settings,
            Part::Script => self.script.push(out, text),
            Part::Settings if text.trim_ascii_end() == b"env:" => self.part = Part::Variables,
            Part::Settings => {}
            Part::Variables => self.variables.push(out, &export(text).unwrap_or_default()),
        }
        stream.block = Some(stream::Block::GitHub(Block::Header(self)));
        true
    }

    fn finish(self, stream: &mut Stream, out: &mut Out) {
        self.variables.send_as(Signal::Variables, stream, out);
        self.script.send(stream, out);
    }
}

/// `  NAME: value` as a line of a shell script.
fn export(line: &[u8]) -> Option<Vec<u8>> {
    let (name, value) = split_once(line.strip_prefix(b"  ")?, ": ")?;
    let is_name = name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    (is_name && !value.contains(&b'\'')).then(|| [b"export ", name, b"='", value, b"'"].concat())
}
