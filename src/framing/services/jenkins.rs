//! Jenkins: pipelines and freestyle jobs.

use super::{Service, announce, clipped, conclude};
use crate::framing::markers::Marker;
use crate::framing::out::{MOST_LANES, Out};
use crate::framing::scan::{self, contains, rsplit_once, split_once, starts_with_any};
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;
use crate::model::Outcome;

pub const MARKERS: &[Marker] = &[
    ("[Pipeline] ", pipeline),
    ("Running as SYSTEM", |stream, out, _| announce(stream, out, Service::Jenkins)),
    ("Building in workspace ", workspace),
    ("Building remotely on ", workspace_on_agent),
    ("Building on ", workspace_on_agent),
    ("Running on ", |stream, out, rest| {
        let Some((_, path)) = rsplit_once(rest, " in ") else { return false };
        stream.job.service == Service::Jenkins
            && contains(path, "workspace")
            && workspace(stream, out, path)
    }),
    ("Build step '", |stream, out, rest| {
        let failed = rest.trim_ascii_end().ends_with(b"marked build as failure");
        if failed {
            stream.outer_signal(out, Signal::failed(None));
        }
        failed
    }),
    ("ERROR: script returned exit code ", |stream, out, code| {
        stream.outer_signal(out, Signal::JobExited(scan::number(code)));
        true
    }),
    ("Skipping ", |stream, out, rest| {
        rest.trim_ascii_end().ends_with(b" KB.. Full Log") && clipped(stream, out, rest)
    }),
    ("Finished: ", |stream, out, result| match result.trim_ascii() {
        b"SUCCESS" => conclude(stream, out, Outcome::Success),
        b"FAILURE" | b"UNSTABLE" => conclude(stream, out, Outcome::Failure),
        b"ABORTED" | b"NOT_BUILT" => conclude(stream, out, Outcome::Cancelled),
        _ => false,
    }),
];

fn pipeline(stream: &mut Stream, out: &mut Out, step: &[u8]) -> bool {
    announce(stream, out, Service::Jenkins);
    let title =
        split_once(step, "{ (").and_then(|(_, title)| title.trim_ascii_end().strip_suffix(b")"));
    if let Some(branch) = title.and_then(|title| title.strip_prefix(b"Branch: ")) {
        if stream.branches.len() < MOST_LANES {
            stream.branches.push(branch.to_vec());
        }
    } else if let Some(title) = title {
        stream.end_diversion(out);
        stream.signal(out, Signal::Heading(scan::name(title)));
        if title == b"Declarative: Post Actions" {
            stream.signal(out, Signal::Cleanup);
        }
    } else if starts_with_any(step, &["sh", "bat", "powershell", "pwsh", "}"]) {
        stream.end_diversion(out);
    }
    true
}

fn workspace(stream: &mut Stream, out: &mut Out, path: &[u8]) -> bool {
    stream.signal(out, Signal::Workspace(scan::name(path)));
    announce(stream, out, Service::Jenkins)
}

fn workspace_on_agent(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    split_once(rest, " in workspace ").is_some_and(|(_, path)| workspace(stream, out, path))
}
