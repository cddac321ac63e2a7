//! Container builds. Each stage is a machine of its own, whichever builder ran it.

pub mod buildkit;
pub mod classic;
pub mod summary;

use std::collections::BTreeMap;

use super::out::Out;
use super::scan::{self, first_word};
use super::script::Script;
use super::signal::{LaneId, Signal};
use super::stream::Stream;
use crate::model::{Outcome, Place};

/// How many stages of one stream get a name of their own.
const MOST_STAGES: usize = 1000;

/// What a stream remembers of the container builds in it.
#[derive(Default)]
pub struct Containers {
    /// How many builds have had a stage of each name.
    uses: BTreeMap<String, usize>,
    /// The stages of the current build, by their names in the Dockerfile.
    stages: BTreeMap<String, Place>,
    /// Whether it got to its end. One that did not is tried again, under the same names.
    is_done: bool,
    buildkit: buildkit::Build,
    classic: classic::Build,
}

impl Containers {
    /// Whether the classic builder, which does not label its lines, is in the middle of a step.
    pub fn is_running_step(&self) -> bool {
        self.classic.in_step
    }

    pub fn interrupt(&mut self) {
        self.classic.in_step = false;
    }

    fn start_build(&mut self) {
        if std::mem::take(&mut self.is_done) {
            self.stages.clear();
        }
        self.buildkit = buildkit::Build::default();
        self.classic = classic::Build::default();
    }
}

/// The place of a stage of the current build. A later build's stage of the same name is another image.
fn stage(stream: &mut Stream, out: &mut Out, name: &str) -> Place {
    let Containers { uses, stages, .. } = &mut stream.containers;
    if let Some(place) = stages.get(name) {
        return place.clone();
    }
    if stages.len().max(uses.len()) >= MOST_STAGES {
        let cut = format!("only the first {MOST_STAGES} container stages were kept apart");
        stream.signal(out, Signal::Cut(cut));
        return Place { stage: Some("other stages".to_owned()), ..stream.place.clone() };
    }
    let count = uses.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(1);
    let numbered = if *count == 1 { name.to_owned() } else { format!("{name} #{count}") };
    let place = Place { stage: Some(numbered), ..stream.place.clone() };
    stages.insert(name.to_owned(), place.clone());
    place
}

/// Gives the command that runs a build that build's outcome.
fn conclude(stream: &mut Stream, out: &mut Out, outcome: Outcome) {
    stream.containers.is_done = outcome == Outcome::Success;
    stream.signal(out, Signal::Result(outcome));
}

/// The name that BuildKit gives to a stage without one.
fn unnamed(index: usize) -> String {
    format!("stage-{index}")
}

/// An instruction's arguments, without options such as `--mount=…` and `--platform=…`.
fn without_options(mut arguments: &[u8]) -> &[u8] {
    arguments = arguments.trim_ascii_start();
    while arguments.starts_with(b"--") {
        arguments = arguments[first_word(arguments).len()..].trim_ascii_start();
    }
    arguments
}

/// The script of a `RUN` instruction, in either of its forms.
fn run_script(out: &Out, arguments: &[u8]) -> Script {
    let script = without_options(arguments);
    let words = serde_json::from_slice::<Vec<String>>(script).ok();
    let joined = words.and_then(|words| shlex::try_join(words.iter().map(String::as_str)).ok());
    Script::of(out, joined.as_ref().map_or(script, String::as_bytes))
}

/// States the image that a stage starts from, under the same name whichever builder spelt it.
fn base_image(out: &mut Out, lane: LaneId, reference: &[u8]) {
    let reference = scan::name(reference);
    if reference.contains('$') || reference.is_empty() {
        return;
    }
    let (image, digest) = reference.split_once('@').unwrap_or((&reference, ""));
    out.signal(lane, Signal::platform("image", crate::text::image_name(image)));
    // A narrow terminal cuts the digest short.
    if digest.len() == "sha256:".len() + 64 {
        out.signal(lane, Signal::platform("image-digest", digest.to_owned()));
    }
}
