//! GitLab CI. Sections are known by their titles, which text copied from the page has too.

use super::{Service, announce, clipped, conclude, give_reason};
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, after_digits, after_shape, contains, number_after};
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;
use crate::model::Outcome;

pub const MARKERS: &[Marker] = &[
    ("Running with gitlab-", |stream, out, _| announce(stream, out, Service::GitLab)),
    ("section_start:", section),
    ("section_end:", section),
    ("Preparing environment", |stream, out, _| heading(stream, out, "Preparing environment")),
    ("Getting source from Git repository", |stream, out, _| heading(stream, out, "Getting source")),
    ("Restoring cache", |stream, out, _| heading(stream, out, "Restoring cache")),
    ("Executing \"step_script\" stage", |stream, out, _| {
        stream.job.service = Service::GitLab;
        heading(stream, out, "Executing the job's script")
    }),
    ("Running after_script", |stream, out, _| cleanup(stream, out, "Running after_script")),
    ("Running after script", |stream, out, _| cleanup(stream, out, "Running after_script")),
    ("Saving cache for ", |stream, out, _| cleanup(stream, out, "Saving cache")),
    ("Uploading artifacts for ", |stream, out, _| cleanup(stream, out, "Uploading artifacts")),
    ("Cleaning up project directory", |stream, out, _| cleanup(stream, out, "Cleaning up")),
    ("Cleaning up file based variables", |stream, out, _| cleanup(stream, out, "Cleaning up")),
    ("Job succeeded", |stream, out, rest| {
        rest.trim_ascii().is_empty() && conclude(stream, out, Outcome::Success)
    }),
    ("ERROR: Job failed", failed),
    ("Job's log exceeded limit of ", clipped),
    // The page shows how long each section took.
    ("00:", |stream, _, rest| {
        stream.job.service == Service::GitLab
            && after_shape(rest, b"00").is_some_and(<[u8]>::is_empty)
    }),
];

fn section(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    let Some([b':', ..]) = after_digits(rest) else { return false };
    if let Some(time) = scan::number(rest).and_then(|time| jiff::Timestamp::from_second(time).ok())
    {
        stream.signal(out, Signal::Started(time));
    }
    announce(stream, out, Service::GitLab)
}

fn heading(stream: &mut Stream, out: &mut Out, title: &str) -> bool {
    let is_gitlab = stream.job.service == Service::GitLab;
    if is_gitlab {
        stream.outer_signal(out, Signal::Heading(title.to_owned()));
    }
    is_gitlab
}

fn cleanup(stream: &mut Stream, out: &mut Out, title: &str) -> bool {
    let is_gitlab = heading(stream, out, title);
    if is_gitlab {
        stream.signal(out, Signal::Cleanup);
    }
    is_gitlab
}

fn failed(stream: &mut Stream, out: &mut Out, reason: &[u8]) -> bool {
    if contains(reason, "canceled") || contains(reason, "aborted") {
        return conclude(stream, out, Outcome::Cancelled);
    }
    let code = number_after(reason, "exit code ").or_else(|| number_after(reason, "exit status "));
    if code.is_none() {
        give_reason(stream, out, "ERROR: Job failed", reason);
    }
    stream.outer_signal(out, Signal::JobExited(code));
    conclude(stream, out, Outcome::Failure)
}
