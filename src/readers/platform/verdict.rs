//! What programs say of their own run: a summary of tests or documentation, or a fatal error.
//!
//! The last verdict in a step stands, unless more work starts after it.

use crate::readers::{Event, Events, Line, Next, Reader, Registration, fresh};
use crate::snapshot::Location;
use crate::snapshot::Outcome::{self, Cancelled, Failure, Success, Unknown};

/// A traceback is what ended a program if no more lines than this follow its exception.
const MOST_LINES_AFTER_TRACEBACK: usize = 12;
const TOX_PASSED: &str = "congratulations :)";
const SUB_MAKE: &str = "]: *** ";
const TRACEBACK: &str = "Traceback (most recent call last):";

/// Reads what follows the start of a line.
type Rule = fn(&str) -> Option<Outcome>;

const FAILS: Rule = |_| Some(Failure);
const PASSES: Rule = |_| Some(Success);
/// The program went on, or another has started.
const GOES_ON: Rule = |_| Some(Unknown);

const RULES: &[(&str, Rule)] = &[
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

/// Python prints a traceback after these, and carries on.
const SURVIVED: &[&str] = &["Exception ignored ", "Exception in thread ", "--- Logging error ---"];
const OTHER_STARTS: &[&str] = &[TRACEBACK, "Ran ", SURVIVED[0], SURVIVED[1], SURVIVED[2]];

const STARTS: [&str; RULES.len() + OTHER_STARTS.len()] = {
    let mut starts = [""; RULES.len() + OTHER_STARTS.len()];
    let mut at = 0;
    while at < starts.len() {
        starts[at] = if at < RULES.len() { RULES[at].0 } else { OTHER_STARTS[at - RULES.len()] };
        at += 1;
    }
    starts
};

pub const READER: Registration = Registration {
    starts: &STARTS,
    // `pytest -q` starts its summary with a number.
    contains: &[
        " passed in ",
        " failed in ",
        " passed, ",
        " failed, ",
        SUB_MAKE,
        " error in ",
        " errors in ",
    ],
    new: fresh::<Verdicts>,
};

#[derive(Default)]
struct Verdicts {
    stated: Outcome,
    /// The indentation of the line that stated it.
    indent: usize,
    open: Option<Open>,
}

enum Open {
    Traceback(Traceback),
    /// The next traceback, if it comes at once, did not end the program.
    Survived,
    /// unittest has counted its tests, and says next whether they passed.
    Counted,
}

struct Traceback {
    at: Location,
    /// Whether its first frame is a program's top level. One that was caught starts where it was.
    is_uncaught: Option<bool>,
    /// How many lines there have been since its frames, the exception's first included.
    after: usize,
}

impl Traceback {
    /// `None` once the program has evidently gone on.
    fn follow(mut self, line: &Line) -> Option<Self> {
        let top_level = ["in <module>", "in _run_module_as_main"];
        let is_uncaught = *self
            .is_uncaught
            .get_or_insert_with(|| top_level.iter().any(|end| line.text.ends_with(end)));
        self.after += usize::from(self.after > 0 || line.indent == 0);
        (self.after <= if is_uncaught { MOST_LINES_AFTER_TRACEBACK } else { 1 }).then_some(self)
    }
}

impl Reader for Verdicts {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let open = self.open.take();
        let is_ok = matches!(open, Some(Open::Counted))
            && (line.text == "OK" || line.text.starts_with("OK ("));
        match if is_ok { Some(Success) } else { verdict(line) } {
            // What an installer quotes of a build is only a part of its work.
            Some(Unknown | Success)
                if line.indent > self.indent && !line.text.starts_with(TOX_PASSED) => {}
            Some(outcome) => {
                self.indent = match self.stated {
                    _ if outcome != Failure => 0,
                    Failure => self.indent.min(line.indent),
                    _ => line.indent,
                };
                self.state(outcome, line.at, events);
            }
            None => self.open = follow(open, line),
        }
        Next::line_if(self.open.is_some())
    }

    fn end(&mut self, events: &mut Events) {
        if let Some(Open::Traceback(traceback)) = self.open.take() {
            self.state(Failure, traceback.at, events);
        }
        *self = Verdicts::default();
    }
}

impl Verdicts {
    fn state(&mut self, outcome: Outcome, at: Location, events: &mut Events) {
        if std::mem::replace(&mut self.stated, outcome) != outcome {
            events.emit(at, Event::Verdict(outcome));
        }
    }
}

fn follow(open: Option<Open>, line: &Line) -> Option<Open> {
    let text = line.text;
    match open {
        Some(Open::Survived) if text == TRACEBACK => None,
        _ if text == TRACEBACK && line.indent == 0 => {
            Some(Open::Traceback(Traceback { at: line.at, is_uncaught: None, after: 0 }))
        }
        _ if SURVIVED.iter().any(|start| text.starts_with(start)) => Some(Open::Survived),
        _ if text.starts_with("Ran ") && text.contains(" test") => Some(Open::Counted),
        _ if text.is_empty() => open,
        Some(Open::Traceback(traceback)) => traceback.follow(line).map(Open::Traceback),
        _ => None,
    }
}

fn verdict(line: &Line) -> Option<Outcome> {
    let first = line.text.as_bytes().first()?;
    let mut rules = RULES.iter().filter(|(start, _)| start.as_bytes()[0] == *first);
    let outcome = rules.find_map(|(start, rule)| rule(line.text.strip_prefix(start)?));
    outcome.or_else(|| if first.is_ascii_digit() { pytest(line.text) } else { sub_make(line.text) })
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
