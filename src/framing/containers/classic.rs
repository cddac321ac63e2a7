//! The classic `docker build`, Podman and Buildah, which print one step after another.

use super::{base_image, conclude, run_script, stage, unnamed, without_options};
use crate::framing::markers::Marker;
use crate::framing::out::Out;
use crate::framing::scan::{self, after_digits, contains, first_word, number_after};
use crate::framing::script::Script;
use crate::framing::signal::Signal;
use crate::framing::stream::Stream;
use crate::model::{Gap, Outcome};

pub const MARKERS: &[Marker] = &[
    ("Step ", step),
    ("STEP ", step),
    ("[1/2] STEP ", step),
    ("[2/2] STEP ", step),
    ("[1/3] STEP ", step),
    ("[2/3] STEP ", step),
    ("[3/3] STEP ", step),
    (" ---> ", progress),
    ("---> ", progress),
    ("--> ", progress),
    ("Removing intermediate container ", |stream, _, _| stream.diverted.is_some()),
    ("Successfully built ", |stream, out, id| {
        id.trim_ascii().len() == 12 && scan::is_hex(id.trim_ascii()) && built(stream, out, id)
    }),
    ("COMMIT", committed),
    ("[2/2] COMMIT", committed),
    ("[3/3] COMMIT", committed),
    ("Successfully tagged ", built),
    ("The command '", |stream, out, rest| {
        contains(rest, "returned a non-zero code: ")
            && failed(stream, out, number_after(rest, "code: "))
    }),
    ("Error: building at STEP ", |stream, out, rest| {
        failed(stream, out, number_after(rest, "exit status "))
    }),
];

#[derive(Default)]
pub struct Build {
    pub in_step: bool,
    /// Whether the step runs a command, so that a cache hides output.
    runs: bool,
    stages: usize,
    /// Whether the first stage's first step has been seen.
    has_begun: bool,
}

const INSTRUCTIONS: &[&str] = &[
    "FROM",
    "RUN",
    "ENV",
    "ARG",
    "COPY",
    "ADD",
    "WORKDIR",
    "USER",
    "CMD",
    "ENTRYPOINT",
    "LABEL",
    "EXPOSE",
    "VOLUME",
    "SHELL",
    "MAINTAINER",
    "HEALTHCHECK",
    "ONBUILD",
    "STOPSIGNAL",
];

/// Reads `3/9 : RUN make`.
fn step(stream: &mut Stream, out: &mut Out, rest: &[u8]) -> bool {
    let Some(after) = after_digits(rest) else { return false };
    let after = after.strip_prefix(b"/").and_then(after_digits).unwrap_or(after);
    let Some(text) = after.trim_ascii_start().strip_prefix(b": ") else { return false };
    let (word, arguments) = text.split_at(first_word(text).len());
    let known = INSTRUCTIONS.iter().find(|name| word.eq_ignore_ascii_case(name.as_bytes()));
    // Instructions may be in lower case, but `Run the tests` is a script's own heading.
    let Some(&instruction) = known else { return false };
    if word[0].is_ascii_lowercase() != word[1].is_ascii_lowercase() {
        return false;
    }
    end_step(stream, out);
    // Podman counts each stage's steps from one, so there only a finished build ends.
    let is_first = scan::number(rest) == Some(1) && after.starts_with(b" ");
    if is_first || !stream.containers.classic.has_begun {
        stream.end_diversion(out);
        stream.containers.start_build();
        stream.containers.classic.has_begun = true;
    }
    if instruction == "FROM" {
        start_stage(stream, out, without_options(arguments));
    } else if stream.diverted.is_none() {
        let place = stage(stream, out, &unnamed(0));
        stream.divert(out, place);
    }
    stream.signal(out, Signal::StepStarted(scan::name(text)));
    match instruction {
        "RUN" => run_script(out, arguments).send(stream, out),
        "ENV" => {
            Script::of(out, &export(arguments.trim_ascii())).send_as(Signal::Variables, stream, out)
        }
        _ => {}
    }
    stream.containers.classic.in_step = true;
    stream.containers.classic.runs = instruction == "RUN";
    true
}

/// Reads `image` or `image AS name`.
fn start_stage(stream: &mut Stream, out: &mut Out, arguments: &[u8]) {
    let mut words = arguments.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let image = words.next().unwrap_or_default();
    let name = words.nth(1).map_or_else(|| unnamed(stream.containers.classic.stages), scan::name);
    stream.containers.classic.stages += 1;
    let parent = stream.containers.stages.get(&scan::name(image).to_lowercase()).cloned();
    let place = stage(stream, out, &name.to_lowercase());
    stream.divert(out, place);
    match parent {
        Some(parent) => stream.signal(out, Signal::BuiltFrom(parent)),
        None => base_image(out, stream.current_lane(), image),
    }
}

/// `ENV` takes `NAME=value…`, or one name and then its value.
fn export(arguments: &[u8]) -> Vec<u8> {
    let (name, value) = arguments.split_at(first_word(arguments).len());
    match value.trim_ascii() {
        _ if name.contains(&b'=') => [b"export ", arguments].concat(),
        value @ [b'"' | b'\'', ..] => [b"export ", name, b"=", value].concat(),
        value => [b"export ", name, b"=\"", value, b"\""].concat(),
    }
}

fn progress(stream: &mut Stream, out: &mut Out, text: &[u8]) -> bool {
    if stream.diverted.is_none() {
        return false;
    }
    if text.starts_with(b"Using cache") && stream.containers.classic.runs {
        stream.signal(out, Signal::Gap(Gap::Cached));
    }
    scan::is_hex(text.trim_ascii())
        || scan::starts_with_any(text, &["Using cache", "Running in", "Removed "])
}

fn end_step(stream: &mut Stream, out: &mut Out) {
    if std::mem::take(&mut stream.containers.classic.in_step) {
        stream.signal(out, Signal::ended(Outcome::Success));
    }
}

fn committed(stream: &mut Stream, out: &mut Out, name: &[u8]) -> bool {
    stream.containers.classic.in_step
        && scan::after_space(name).is_some()
        && built(stream, out, name)
}

fn built(stream: &mut Stream, out: &mut Out, _: &[u8]) -> bool {
    end_step(stream, out);
    stream.containers.classic.has_begun = false;
    stream.surface(out);
    conclude(stream, out, Outcome::Success);
    true
}

fn failed(stream: &mut Stream, out: &mut Out, exit_code: Option<i32>) -> bool {
    if stream.diverted.is_some() {
        stream.signal(out, Signal::failed(exit_code));
    }
    stream.containers.classic.has_begun = false;
    stream.surface(out);
    conclude(stream, out, Outcome::Failure);
    true
}
