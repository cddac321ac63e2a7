//! What each CI service writes around a job's output, one file a service.

pub mod azure;
pub mod buildkite;
pub mod github;
pub mod github_groups;
pub mod gitlab;
pub mod hosts;
pub mod jenkins;
pub mod others;
pub mod own;
pub mod readthedocs;
pub mod therock;
pub mod travis;

use super::markers::Handler;
use super::out::Out;
use super::scan;
use super::signal::Signal;
use super::stream::Stream;
use crate::model::{Gap, Outcome, Prominence};

/// The services with markers that other text has too, which count only once the service is known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Service {
    #[default]
    Unknown,
    Azure,
    Buildkite,
    GitLab,
    Jenkins,
    TheRock,
    Travis,
}

/// What a stream remembers of the service that runs it.
#[derive(Default)]
pub struct Job {
    pub service: Service,
    /// The step of GitHub's or Azure's that has started and not ended.
    pub step: Option<github::StepKind>,
    pub has_verdict: bool,
    /// How the running command ends, where the service says so beforehand.
    pub ending: Option<Signal>,
    /// Whether the running command only prints a file, in which nothing is a prompt.
    pub prints_file: bool,
    /// Whether rattler-build is running.
    pub draws_boxes: bool,
}

/// Notes the service that a line shows. The line is then not output.
fn announce(stream: &mut Stream, out: &mut Out, service: Service) -> bool {
    stream.job.service = service;
    stream.signal(out, Signal::Recognised);
    true
}

fn conclude(stream: &mut Stream, out: &mut Out, outcome: Outcome) -> bool {
    stream.verdict(out, outcome);
    true
}

/// The service stopped the build itself, and says why.
fn give_reason(stream: &mut Stream, out: &mut Out, start: &str, rest: &[u8]) {
    let reason = scan::name(&[start.as_bytes(), rest].concat());
    stream.outer_signal(out, Signal::Complaint(reason, Prominence::Reason));
}

/// Markers that are a verdict, whatever follows them.
const PASSED: Handler = |stream, out, _| conclude(stream, out, Outcome::Success);
const FAILED: Handler = |stream, out, _| conclude(stream, out, Outcome::Failure);
const CANCELLED: Handler = |stream, out, _| conclude(stream, out, Outcome::Cancelled);

fn clipped(stream: &mut Stream, out: &mut Out, _: &[u8]) -> bool {
    stream.signal(out, Signal::Gap(Gap::Clipped));
    true
}
