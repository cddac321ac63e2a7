//! What follows the command: it is remembered, and compared with the last green run.

use std::path::Path;

use super::{Args, WARNING, prove, warn};
use crate::cli::baseline::Baseline;
use crate::cli::research::ResearchArgs;
use crate::cli::{atomic, output};
use crate::diff::Diff;
use crate::model::{Origin, Outcome, Snapshot};
use crate::report::Screen;
use crate::report::diff::{Comparison, NextStep};
use crate::report::explain::Answer;
use crate::report::run::RunReport;
use crate::state::{Colour, Runs};
use crate::text::{count, tidy_string};
use crate::watch::{self, CommandLine, Ended, Mask};
use crate::{capture, ecosystem, explain};

/// Calls `has_answer` when nothing is left but a proof.
pub fn review(args: &Args, command: &CommandLine, ended: Ended, has_answer: impl FnOnce()) {
    let mask = Mask::of(command);
    let name = args.name.clone().unwrap_or_else(|| command.typed());
    let runs = Runs::named(&args.state, &mask.values(&name));
    let colour = if ended.status.success() { Colour::Green } else { Colour::Red };
    let log = ended.log(&capture::take(&capture::folders_of(&command.script())), &mask);
    let baseline = last_green(&runs);
    let kept = runs.add(colour, &log).inspect_err(|error| {
        let state = args.state.display();
        warn(format_args!(
            "cannot keep this run in {state}: {error}; --state names another folder"
        ));
    });
    let argument = [kept.map_or("-".to_owned(), |run| run.argument())];
    let name = if argument[0] == "-" { "this run" } else { &argument[0] };
    let build = read(name, log.as_bytes(), colour);

    let (old, new) = (&baseline.snapshot, &build);
    let diff = &Diff::between(old, new, &ecosystem::naming());
    // Only a failure is worth reading the source for, and a folder that is no project is no fault.
    let with_source =
        (colour == Colour::Red).then(|| ResearchArgs::here().explain(old, new, diff, None).ok());
    let explanation = &with_source
        .flatten()
        .unwrap_or_else(|| explain::explain(old, new, diff, &ecosystem::experts()));
    let comparison = Comparison { old, new, diff, explanation, dates: None, next: None };
    let will_prove = colour == Colour::Red && args.prove;
    let obstacle = will_prove.then(|| prove::obstacle(command, &baseline.snapshot)).flatten();
    let has_baseline = baseline.snapshot.origin != Origin::Nothing;
    let bisect =
        || NextStep::bisect(new, &baseline.arguments, &argument, prove::failed_step(&comparison));
    let next = match NextStep::after(&comparison, &baseline.arguments, &argument) {
        next if !has_baseline => next,
        _ if will_prove => obstacle.is_some().then(bisect),
        next => next.map(|_| bisect()),
    };
    let answer = Answer(Comparison { next: next.as_ref(), ..comparison });
    args.write(&RunReport { answer: &answer, proof: None });
    match colour {
        Colour::Green if WARNING.is_completed() => {}
        Colour::Green => output::signed(green_line(&comparison, &args.state)),
        Colour::Red => output::print_aside(&answer.document()),
    }
    has_answer();
    match obstacle {
        Some(why) => output::signed(format_args!("--prove is skipped: {why}")),
        None if will_prove => prove::prove(command, &comparison, &mask, |proof| {
            args.write(&RunReport { answer: &answer, proof: Some(proof) });
        }),
        None => {}
    }
}

/// A damaged one gives way to the one before it.
fn last_green(runs: &Runs) -> Baseline {
    let mut greens = runs.list().into_iter().rev().filter(|run| run.colour == Colour::Green);
    let found = greens.find_map(|run| {
        let argument = run.argument();
        match std::fs::read(&run.path) {
            Ok(log) if watch::is_whole(&log) => {
                let snapshot = read(&argument, &log, Colour::Green);
                return Some(Baseline { snapshot, arguments: vec![argument] });
            }
            Ok(_) => warn(format_args!("{argument} is damaged, and is passed over; delete it")),
            Err(error) => warn(format_args!("cannot read {argument}: {error}")),
        }
        None
    });
    found.unwrap_or_else(Baseline::nothing)
}

/// The status decides the outcome, whatever the command printed.
fn read(name: &str, log: &[u8], colour: Colour) -> Snapshot {
    let outcome = if colour == Colour::Green { Outcome::Success } else { Outcome::Failure };
    Snapshot { name: tidy_string(name), outcome, ..watch::read(log, ecosystem::reading()) }
}

fn green_line(comparison: &Comparison, state: &Path) -> String {
    match comparison.diff.known().count() {
        _ if comparison.old.origin == Origin::Nothing => {
            format!("green, and remembered in {}", state.display())
        }
        0 => "green, with no change since the last green run".to_owned(),
        changes => format!("green, with {} since the last green run", count(changes, "change")),
    }
}

impl Args {
    fn write(&self, report: &RunReport) {
        let Some(file) = &self.report else { return };
        let text = file.format.render(Screen::default(), || report.document(), || report.json());
        if let Err(error) = text.and_then(|text| Ok(atomic::write(&file.path, &text)?)) {
            warn(format_args!("cannot write {}: {error:#}", file.path.display()));
        }
    }
}
