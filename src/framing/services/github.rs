//! GitHub Actions: the raw log, and text copied from the page. Azure shares its `##[tags]`.

use super::github_groups::Block;
use super::{Service, clipped, conclude, give_reason};
use crate::framing::containers::buildkit;
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, contains, number_after, starts_with_any};
use crate::framing::script::Script;
use crate::framing::signal::Signal;
use crate::framing::stream::{self, Stream};
use crate::model::{Outcome, Prominence};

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
    ("Current runner version: ", |stream, out, _| start(stream, out, "Set up job")),
    ("Post job cleanup.", |stream, out, _| start(stream, out, "Post job cleanup")),
    ("Cleaning up orphan processes", |stream, out, _| {
        end_step(stream, out);
        conclude(stream, out, Outcome::Success)
    }),
    ("Error: Process completed with exit code ", |stream, out, code| {
        fail(stream, out, Signal::failed(scan::number(code)), Outcome::Failure)
    }),
    ("Error: The operation was canceled.", |stream, out, _| cancel(stream, out)),
    ("Successfully ", |stream, _, _| {
        go_on(stream);
        false
    }),
    ("This step has been truncated due to its large size", clipped),
    ("Run ", |stream, _, title| {
        stream.block =
            Some(stream::Block::GitHub(Block::Title { title: title.to_vec(), copied: true }));
        false
    }),
];

/// What kind of step is running, which decides what an error in it means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    /// A script fails by its exit code. Other errors are annotations on its output.
    Script,
    /// An action fails by reporting an error.
    Action,
    /// An action that has reported one.
    Complained,
    /// An action that went on with its work after one. It has passed if the job goes on too.
    Recovered,
}

pub fn start(stream: &mut Stream, out: &mut Out, name: &str) -> bool {
    start_at(stream, out, out.number, name.to_owned(), StepKind::Action);
    true
}

pub fn start_at(stream: &mut Stream, out: &mut Out, line: u64, name: String, step: StepKind) {
    if stream.job.step == Some(StepKind::Recovered) && name.starts_with("Run ") {
        stream.job.step = Some(StepKind::Action);
    }
    end_step(stream, out);
    stream.job.step = Some(step);
    out.signal_at(stream.lane, line, Signal::StepStarted(name));
}

/// A step that ends with no error has passed.
pub fn end_step(stream: &mut Stream, out: &mut Out) {
    stream.surface(out);
    match stream.job.step.take() {
        Some(StepKind::Script | StepKind::Action) => {
            stream.signal(out, Signal::ended(Outcome::Success))
        }
        Some(StepKind::Complained | StepKind::Recovered) => {
            fail(stream, out, Signal::failed(None), Outcome::Failure);
        }
        None => {}
    }
}

fn go_on(stream: &mut Stream) {
    if stream.job.step == Some(StepKind::Complained) {
        stream.job.step = Some(StepKind::Recovered);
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
    const STOPPED: &[&str] = &["The action ", "The job ", "The task has timed out"];
    /// Some actions pass on as an error whatever a program writes to standard error.
    const HARMLESS: &[&str] = &[
        "[notice]",
        "WARNING",
        "Warning:",
        "warning:",
        "DEPRECATION",
        "npm warn",
        "npm WARN",
        "npm notice",
    ];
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
    let is_stopped = starts_with_any(message, STOPPED);
    if is_stopped {
        give_reason(stream, out, "", message);
    } else if starts_with_any(message.trim_ascii_start(), HARMLESS) {
        return true;
    } else {
        stream.signal(out, Signal::Complaint(scan::name(message), Prominence::Annotation));
    }
    let is_fatal = is_stopped || message.starts_with(b"Script failed with");
    // More of the message may follow, so the step stays open.
    match stream.job.step {
        Some(StepKind::Script) if !is_fatal => {}
        None if stream.job.has_verdict && !is_fatal => {}
        Some(_) if !is_fatal => {
            stream.job.step = Some(StepKind::Complained);
            stream.outer_signal(out, Signal::Result(Outcome::Failure));
        }
        // In an excerpt, the step's start is missing.
        _ => {
            stream.job.step = None;
            stream.outer_signal(out, Signal::Result(Outcome::Failure));
            stream.verdict(out, Outcome::Failure);
        }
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
    let is_wrapper = contains(command, "_temp") && stream.job.service == Service::Azure;
    if !is_wrapper {
        go_on(stream);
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
