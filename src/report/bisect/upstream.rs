//! A proof as a bug report, for those who maintain the culprit.

use super::Bisection;
use super::layout::{dated, title};
use crate::bisect::{Conclusion, Runtime};
use crate::model::Side;
use crate::report::document::{Document, Form, Line, List};
use crate::text::count;

/// `script` reproduces the failure in an empty folder.
pub fn bug_report<'a>(bisection: &Bisection, script: Vec<String>) -> Document<'a> {
    let experiment = bisection.experiment;
    let (plan, trials) = (&experiment.plan, &experiment.trials);
    let Conclusion::Proved(cause) = &experiment.conclusion else { return Document::default() };
    let members = plan.in_order(trials, cause);
    let Some(&culprit) = members.first() else { return Document::default() };
    let change = &plan.candidates[culprit].change;
    let turn = experiment.sequel.first_bad.iter().find(|it| it.package == culprit);
    let subject =
        turn.map_or(title(change), |it| format!("{} {}", change.name, it.first_bad.version));
    let mut document =
        Document::new(&format!("bisect: a regression with {subject}"), &subject, &subject);

    let shown = |side: &Side| side.stated().unwrap_or("absent".to_owned());
    let mut rows = match turn {
        Some(turn) => vec![
            ["Last good release", &dated(&turn.last_good)].map(str::to_owned),
            ["First bad release", &dated(&turn.first_bad)].map(str::to_owned),
        ],
        None => {
            vec![["Good".to_owned(), shown(&change.old)], ["Bad".to_owned(), shown(&change.new)]]
        }
    };
    rows.extend(
        turn.filter(|it| !it.untested.is_empty())
            .map(|it| ["Not tested".to_owned(), it.untested.join(", ")]),
    );
    rows.extend(
        turn.and_then(|it| it.mended.as_ref()).map(|it| ["Good again from".to_owned(), dated(it)]),
    );
    let row =
        |[what, version]: [String; 2]| Line::row([what, format!("{} {version}", change.name)], "");
    document
        .list(List::essential(Form::Table(&["Result", "Version", ""]), rows.into_iter().map(row)));
    let Runtime { name, new, .. } = &plan.runtime;
    let runtime = if new.is_empty() { String::new() } else { format!("{name} {new} on ") };
    document.say(format!(
        "Found with {runtime}{} {}, by rebuilding the environment in {}.",
        std::env::consts::OS,
        std::env::consts::ARCH,
        count(trials.len(), "trial"),
    ));
    let others = members[1..].iter().map(|&at| title(&plan.candidates[at].change));
    document.section("What had to go back with it", "", List::new(Form::Sentences, others));

    if let Some(trial) = plan.without(trials, cause, culprit) {
        document.section("The error", "", List::essential(Form::Errors, trial.detail()));
        let tail =
            trial.run.transcript.tail.0.iter().filter(|_| trial.run.transcript.tail.0.len() > 1);
        document.section("The last lines of the output", "", List::essential(Form::Errors, tail));
    }
    document.section("To reproduce", "In an empty folder:", List::essential(Form::Script, script));
    document
}
