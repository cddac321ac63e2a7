//! Buildkite. Its stamps are escape sequences, which are gone by now.

use super::{CANCELLED, Service, conclude};
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, contains, starts_with_any};
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;
use crate::model::Outcome;

pub const MARKERS: &[Marker] = &[
    ("~~~ ", agent_header),
    ("--- ", header),
    ("+++ ", header),
    ("^^^ +++", |_, _, _| true),
    ("🚨 Error: The command exited with status ", |stream, out, code| {
        let code = scan::number(code);
        // The agent reports a command that it stopped as having no status.
        if code == Some(-1) {
            return conclude(stream, out, Outcome::Cancelled);
        }
        stream.outer_signal(out, Signal::JobExited(code));
        conclude(stream, out, Outcome::Failure)
    }),
    ("🚨 Error: The command was interrupted by a signal", CANCELLED),
    ("# Received cancellation signal", CANCELLED),
];

fn agent_header(stream: &mut Stream, out: &mut Out, title: &[u8]) -> bool {
    if starts_with_any(
        title,
        &[
            "Preparing working directory",
            "Preparing plugins",
            "Running commands",
            "Running script",
            "Running global ",
        ],
    ) {
        stream.job.service = Service::Buildkite;
    }
    let is_header = header(stream, out, title);
    if is_header
        && ["post-command", "pre-exit", "Uploading artifacts"]
            .iter()
            .any(|part| contains(title, part))
    {
        stream.signal(out, Signal::Cleanup);
    }
    is_header
}

fn header(stream: &mut Stream, out: &mut Out, title: &[u8]) -> bool {
    let is_header = stream.job.service == Service::Buildkite
        && !starts_with_any(title, &["a/", "b/", "/dev/null"]);
    if is_header {
        stream.outer_signal(out, Signal::Heading(scan::name(title)));
    }
    is_header
}
