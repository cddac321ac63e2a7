//! The lines with which programs sum up a run or give up on it.

use crate::model::Outcome::{self, Cancelled, Failure, Success, Unknown};

pub const SUB_MAKE: &str = "]: *** ";
pub const TOX_PASSED: &str = "congratulations :)";

/// Reads what follows the start of a line.
type Rule = fn(&str) -> Option<Outcome>;

const FAILS: Rule = |_| Some(Failure);
const PASSES: Rule = |_| Some(Success);
/// The program went on, or another has started.
const GOES_ON: Rule = |_| Some(Unknown);

pub const RULES: &[(&str, Rule)] = &[
    // Tests
    ("==", pytest),
    ("100% tests passed", PASSES),
    ("The following tests FAILED:", FAILS),
    ("Errors while running CTest", FAILS),
    ("Fail:  ", |count| count.trim().parse().ok().map(|count: u64| passes_if(count == 0))),
    ("Timeout:  ", |count| {
        count.trim().parse().ok().filter(|count: &u64| *count > 0).map(|_| Failure)
    }),
    ("FAILED (", FAILS),
    (TOX_PASSED, PASSES),
    ("evaluation failed :(", FAILS),
    ("nox > ", nox),
    // Documentation
    ("build succeeded", PASSES),
    ("build finished with problems", FAILS),
    ("Warning, treated as error:", FAILS),
    ("Exception occurred:", FAILS),
    ("Extension error", sphinx_error),
    ("Theme error", sphinx_error),
    ("Configuration error", sphinx_error),
    ("Application error", sphinx_error),
    ("Sphinx version error", sphinx_error),
    ("Sphinx error", sphinx_error),
    ("The HTML pages are in ", PASSES),
    ("Running Sphinx v", GOES_ON),
    ("INFO    -  Documentation built in ", PASSES),
    ("INFO     -  Documentation built in ", PASSES),
    ("Aborted with ", FAILS),
    ("ERROR   -  Config value", FAILS),
    // Native builds
    ("make: *** ", make),
    ("gmake: *** ", make),
    ("mingw32-make: *** ", make),
    ("FAILED: ", FAILS),
    ("CMake Error at ", FAILS),
    ("ninja: build stopped: ", |why| {
        Some(if why.starts_with("interrupted") { Cancelled } else { Failure })
    }),
    ("ninja: error: ", FAILS),
    ("NMAKE : fatal error", FAILS),
    ("Build FAILED.", FAILS),
    ("-- Configuring incomplete, errors occurred!", FAILS),
    ("CMake Generate step failed.", FAILS),
    ("CMake Error: ", FAILS),
    ("-- Configuring done", GOES_ON),
    ("configure: error: ", FAILS),
    ("meson.build:", |rest| rest.contains(": ERROR: ").then_some(Failure)),
    ("A full log can be found at ", FAILS),
    ("error: could not compile ", FAILS),
    ("RPM build errors:", FAILS),
    // Installers
    ("ERROR: ", error),
    ("error: ", error),
    ("No matching distribution found for ", FAILS),
    ("Command \"", |rest| rest.contains("failed with error code").then_some(Failure)),
    ("× ", |what| {
        (what.starts_with("Failed to ") || what.starts_with("No solution")).then_some(Failure)
    }),
    ("hint: Build failures usually indicate", FAILS),
    ("Note: This error originates from the build backend", FAILS),
    ("note: This error originates from a subprocess", FAILS),
    ("Because ", |why| why.ends_with("version solving failed.").then_some(Failure)),
    ("So, because ", |why| why.ends_with("version solving failed.").then_some(Failure)),
    ("dpkg-buildpackage: error: ", FAILS),
    ("CondaError: ", FAILS),
    ("PackagesNotFoundError: ", FAILS),
    ("ResolvePackageNotFound:", FAILS),
    ("UnsatisfiableError: ", FAILS),
    ("LibMambaUnsatisfiableError: ", FAILS),
    ("critical libmamba ", FAILS),
    ("E: Unable to ", FAILS),
    ("E: Sub-process ", FAILS),
    ("E: Package '", FAILS),
    ("Failed to resolve the transaction:", FAILS),
    ("Collecting ", GOES_ON),
    ("Successfully installed ", GOES_ON),
    ("Reading package lists", GOES_ON),
    ("KeyboardInterrupt", |rest| rest.is_empty().then_some(Cancelled)),
];

/// What follows `ERROR: ` or `error: ` when an installer or a build backend gives up.
const FATAL_ERRORS: &[&str] = &[
    "Could not ",
    "Cannot install ",
    "Cannot uninstall ",
    "No matching distribution",
    "ResolutionImpossible",
    "Failed to build",
    "Failed building wheel",
    "Failed to prepare ",
    "Failed to install",
    "Failed to spawn",
    "Command errored out",
    "Invalid requirement",
    "THESE PACKAGES DO NOT MATCH THE HASHES",
    "subprocess-exited-with-error",
    "metadata-generation-failed",
    "externally-managed-environment",
    "resolution-too-deep",
    "failed-wheel-build",
    "command '",
    "unable to select packages",
    "Build did NOT complete successfully",
];

/// What one line says of the run.
pub fn verdict(text: &str) -> Option<Outcome> {
    let first = text.as_bytes().first()?;
    let mut rules = RULES.iter().filter(|(start, _)| start.as_bytes()[0] == *first);
    let outcome = rules.find_map(|(start, rule)| rule(text.strip_prefix(start)?));
    outcome.or_else(|| if first.is_ascii_digit() { pytest(text) } else { sub_make(text) })
}

fn passes_if(condition: bool) -> Outcome {
    if condition { Success } else { Failure }
}

/// `== 1 failed, 3 passed, 1 warning in 0.12s ==`
fn pytest(text: &str) -> Option<Outcome> {
    let text = text.trim_matches(['=', ' ']);
    if text == "test session starts" {
        return Some(Unknown);
    }
    let (counts, time) = text.rsplit_once(" in ")?;
    time.split(['s', ' ']).next()?.parse::<f64>().ok()?;
    let mut outcome = (counts == "no tests ran").then_some(Failure);
    for (count, what) in counts.split(", ").filter_map(|part| part.split_once(' ')) {
        match what {
            _ if count.parse::<u64>().is_err() || count == "0" => {}
            "failed" | "error" | "errors" => return Some(Failure),
            "passed" | "skipped" | "xfailed" | "xpassed" => outcome = Some(Success),
            _ => {}
        }
    }
    outcome
}

fn nox(text: &str) -> Option<Outcome> {
    if text.starts_with("Running session ") {
        return Some(Unknown);
    }
    let is_failed =
        text.contains(": failed") || text.contains(" failed.") || text.contains(" failed in ");
    match text.split(' ').next()? {
        "Session" | "*" if is_failed => Some(Failure),
        "Session" if text.contains(" was successful") => Some(Success),
        _ => None,
    }
}

/// `Extension error:`, `Extension error (name):` or `Extension error!`
fn sphinx_error(rest: &str) -> Option<Outcome> {
    let is_heading =
        matches!(rest, ":" | "!") || (rest.starts_with(" (") && rest.ends_with([':', '!']));
    is_heading.then_some(Failure)
}

fn make(message: &str) -> Option<Outcome> {
    if message.ends_with("Interrupt") {
        return Some(Cancelled);
    }
    (!message.ends_with("(ignored)") && !message.starts_with("Warning")).then_some(Failure)
}

fn sub_make(text: &str) -> Option<Outcome> {
    let (program, message) = text.split_once(SUB_MAKE)?;
    make(message).filter(|_| program.contains("make["))
}

fn error(message: &str) -> Option<Outcome> {
    if message == "Operation cancelled by user" {
        return Some(Cancelled);
    }
    // tox 3 lists the environments that failed.
    let is_fatal = FATAL_ERRORS.iter().any(|start| message.starts_with(start))
        || message.ends_with(": commands failed");
    is_fatal.then_some(Failure)
}
