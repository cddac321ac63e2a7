//! Recognises a failure in another language's runtime, in which Python has no part.

use crate::explain::expert::{Scene, programs};
use crate::model::LogLine;
use crate::text::{contains_any, lists, pattern};

const OTHER_RUNTIMES: &str = "node npm npx yarn pnpm bun deno tsc eslint jest go mvn mvnw gradle \
    gradlew java javac sbt ruby bundle rake rspec php composer dotnet perl";
/// node-gyp runs Python, and a package may bring a Node program.
const SIGNS_OF_PYTHON: [&str; 6] =
    ["Traceback (most recent", "site-packages", "dist-packages", "ython", ".py\"", ".py:"];
/// A stack trace that ends a step starts within this many lines of its end.
const LAST_LINES: usize = 60;

pub fn is_foreign(scene: &Scene) -> bool {
    let tail = &scene.step.tail;
    let is_free_of_python =
        |lines: &[LogLine]| !lines.iter().any(|line| contains_any(&line.text, &SIGNS_OF_PYTHON));
    let frame = pattern!(concat!(
        r"^[ \t]*at .*(?:\.(?:[cm]?js|tsx?|java|kt|scala):[0-9]|node:internal)",
        r"|\.go:[0-9]+ \+0x|\.rb:[0-9]+:in ",
    ));
    let last = &tail[tail.len().saturating_sub(LAST_LINES)..];
    let raised_in_python = scene.error.is_some_and(|error| {
        error.speaker.is_runtime() && error.frames.iter().any(|frame| frame.extension() == "py")
    });
    if let Some(first) = last.iter().position(|line| frame.is_match(&line.text)) {
        // The message stands just above its frames.
        return !raised_in_python && is_free_of_python(&last[first.saturating_sub(2)..]);
    }
    let programs = programs::of(scene.step);
    let runs_only_others =
        !programs.is_empty() && programs.iter().all(|it| lists(OTHER_RUNTIMES, it));
    runs_only_others && is_free_of_python(tail)
}
