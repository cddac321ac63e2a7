//! Recognises a failure in another language's runtime, in which Python has no part.

use crate::explain::expert::{Scene, programs};
use crate::text::{contains_any, lists, pattern};

const OTHER_RUNTIMES: &str = "node npm npx yarn pnpm bun deno tsc eslint jest go mvn mvnw gradle \
    gradlew java javac sbt ruby bundle rake rspec php composer dotnet perl cargo rustc";
/// These show nothing of what they start.
const WRAPPERS: &str = "make bash sh just task docker";

pub fn is_foreign(scene: &Scene) -> bool {
    let lines = || scene.step.tail.iter().map(|line| line.text.as_str());
    // node-gyp and the build scripts of crates run Python, and a package may bring a Node program.
    let signs =
        ["Traceback (most recent", "site-packages", "dist-packages", "ython", ".py\"", ".py:"];
    if lines().any(|line| contains_any(line, &signs)) {
        return false;
    }
    let frame = pattern!(concat!(
        r"^ *\t?at .*(?:\.(?:[cm]?js|tsx?|java|kt|scala):[0-9]|node:internal)",
        r"|\.go:[0-9]+ \+0x|\.rb:[0-9]+:in ",
    ));
    let programs = programs::of(scene.step);
    let is_wrapper = |program: &String| lists(WRAPPERS, program) || program.ends_with(".sh");
    let is_other = |program: &String| lists(OTHER_RUNTIMES, program);
    let runs_no_python = programs.iter().all(|program| is_other(program) || is_wrapper(program));
    let runs_only_others = !programs.is_empty() && programs.iter().all(is_other);
    runs_only_others || (runs_no_python && lines().any(|line| frame.is_match(line)))
}
