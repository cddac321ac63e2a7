//! The lines with which Python's installers and documentation builders sum up a run or give up.

use crate::model::Outcome::{self, Cancelled, Failure, Success, Unknown};
use crate::readers::platform::{FAILS, GOES_ON, PASSES, Verdict};
use crate::text::starts_with_any;

pub const VERDICTS: &[Verdict] = &[
    ("evaluation failed :(", FAILS),
    ("nox > ", nox),
    ("INTERNALERROR> ", FAILS),
    ("ImportError while loading conftest", FAILS),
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
    // Installers
    ("ERROR: ", error),
    ("error: ", error),
    ("error: Failed to ", FAILS),
    ("error: No solution found", FAILS),
    ("error: Distribution ", FAILS),
    ("error: The lockfile ", FAILS),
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
    ("Collecting ", GOES_ON),
    ("Successfully installed ", GOES_ON),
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
];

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

fn error(message: &str) -> Option<Outcome> {
    if message == "Operation cancelled by user" {
        return Some(Cancelled);
    }
    // tox 3 lists the environments that failed.
    let is_fatal = starts_with_any(message, FATAL_ERRORS) || message.ends_with(": commands failed");
    is_fatal.then_some(Failure)
}
