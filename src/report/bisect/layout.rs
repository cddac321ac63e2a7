//! What `bisect` says: the proof and the pins first, then how they were reached.

use super::Bisection;
use crate::bisect::{
    self, Candidate, Conclusion, Error, Experiment, FirstBad, Mix, Runtime, Trial, Verdict,
};
use crate::model::{Change, Remedy};
use crate::report::document::{Document, Form, Line, List, Phrase, Tone};
use crate::report::releases::day;
use crate::text::{clip, count};

const WIDEST_DETAIL: usize = 120;

pub fn document<'a>(bisection: &Bisection) -> Document<'a> {
    let subject = format!("{} → {}", bisection.old.name, bisection.new.name);
    let mut document = Document::new("bisect", &subject, &bisection.summary());
    let experiment = bisection.experiment;
    if let Conclusion::Proved(cause) = &experiment.conclusion {
        proof(&mut document, bisection, cause);
        remedy(&mut document, bisection);
    } else {
        no_proof(&mut document, bisection);
        not_rebuilt(&mut document, bisection);
    }
    departures(&mut document, bisection);
    trials(&mut document, bisection);
    let kept = experiment.kept.iter().map(|kept| kept.display().to_string());
    document.section("Kept environment", "", List::essential(Form::Commands, kept));
    document
}

fn proof(document: &mut Document, bisection: &Bisection, cause: &Mix) {
    let Experiment { plan, trials, first_bad, .. } = bisection.experiment;
    document.heading("Proven cause", "");
    for (number, Candidate { change, .. }) in bisection.experiment.in_order(cause) {
        let sides = [(bisection.old, &change.old), (bisection.new, &change.new)];
        let lines = sides.iter().filter_map(|(build, side)| Some(build.cite(side.at()?)));
        let title = Tone::Strong.of(format!("{} {}", change.name, change.transition()));
        document
            .say(lines.fold(Phrase::from("  ") + title, |all, at| all + "  " + Tone::Muted.of(at)));
        if let Some(trial) = bisect::without(trials, cause, number) {
            let when =
                if cause.len() == 1 { "with this change" } else { "with only the rest reverted" };
            let detail = trial.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
            document.say(format!("    {when}, the command {}{detail}", trial.result()));
        }
        for found in first_bad.iter().filter(|found| found.name == change.name) {
            document.say(format!("    {}", turning_point(found)));
        }
    }
    let (some, of) = (cause.len(), count(plan.candidates.len(), "change"));
    let these = if some == 1 { "this" } else { "these" };
    let reverted = format!("  With only {these} reverted ({some} of {of}), the command ");
    document.say(Phrase::from(reverted) + Tone::Good.of("passes") + ".");
}

fn turning_point(found: &FirstBad) -> String {
    let FirstBad { last_good, first_bad, released, untested, .. } = found;
    let date = released.map(|time| format!(" ({})", day(time))).unwrap_or_default();
    let doubt = match untested.as_slice() {
        [] => return format!("first bad release: {first_bad}{date}; last good: {last_good}"),
        [only] => only.to_string(),
        [first, .., last] => format!("{} from {first} to {last}", count(untested.len(), "release")),
    };
    format!("{last_good} is good and {first_bad}{date} is bad; {doubt} could not be tested")
}

fn remedy(document: &mut Document, bisection: &Bisection) {
    document.heading(if bisection.pins().is_empty() { "To do" } else { "Pin" }, "");
    for Candidate { change, remedy } in bisection.experiment.cause() {
        let name = &change.name;
        let found = bisection.experiment.first_bad.iter().find(|found| found.name == *name);
        let looser = found.map(|found| Tone::Muted.of(format!("  # or {}", found.bound)));
        let line = match remedy {
            Remedy::Pin { .. } => Phrase::from(remedy.to_string()) + looser.unwrap_or_default(),
            other => format!("# {other}").into(),
        };
        document.list(List::essential(Form::Commands, [line]));
    }
}

fn no_proof(document: &mut Document, bisection: &Bisection) {
    let experiment = bisection.experiment;
    document.heading("No proof", bisection.summary());
    let output: Vec<&String> = match &experiment.conclusion {
        Conclusion::Stopped(Error::Installer(refusal)) => refusal.output.iter().collect(),
        Conclusion::Stopped(_) => Vec::new(),
        _ => {
            experiment.trials.last().into_iter().flat_map(|it| &it.run.transcript.tail.0).collect()
        }
    };
    let output = output.into_iter().map(|line| Tone::Muted.of("|") + " " + line);
    document.list(List::essential(Form::Commands, output));
    let narrowed = experiment.narrowed_to();
    let (some, of) = (narrowed.len(), count(experiment.plan.candidates.len(), "change"));
    let summary = format!("the command passes with these {some} of {of} reverted");
    let rows = narrowed.iter().map(|it| Line::row([&it.change.name, &it.change.transition()], ""));
    document.section(
        "Known so far",
        summary,
        List::new(Form::Table(&["Name", "Change", ""]), rows),
    );
}

fn not_rebuilt(document: &mut Document, bisection: &Bisection) {
    let row = |change: &Change| {
        let scope = change.scope().map(|scope| format!("in {scope}")).unwrap_or_default();
        Line::row([change.kind.noun, &change.name, &change.transition()], scope)
    };
    let source = bisection
        .commits()
        .map(|(old, new)| Line::row(["source", "commit", &format!("{old:.12} → {new:.12}")], ""));
    let changes = bisection.experiment.plan.not_rebuilt(bisection.diff).into_iter().map(row);
    let table = Form::Table(&["Kind", "Name", "Change", "Scope"]);
    let rows = List::new(table, source.into_iter().chain(changes));
    document.section("Also different", "bisect cannot rebuild these", rows);
}

fn departures(document: &mut Document, bisection: &Bisection) {
    let departures = &bisection.experiment.plan.departures;
    let rows = departures.iter().map(|it| Line::row([&it.name, &it.how], ""));
    let rows = List::new(Form::Table(&["Name", "How", ""]), rows);
    document.section("Not as in the builds", count(departures.len(), "package"), rows);
}

fn trials(document: &mut Document, bisection: &Bisection) {
    let Experiment { plan, trials, .. } = bisection.experiment;
    let Some(first) = trials.first() else { return };
    let Runtime { name, old, new } = &plan.runtime;
    let versions = if old == new { new.clone() } else { format!("{old} and {new}") };
    let summary = format!(
        "{} of `{}`, on {name} {versions} with {}",
        trials.len(),
        clip(&bisection.command().replace('\n', " "), WIDEST_DETAIL),
        plan.installer,
    );
    let row = |(number, trial): (usize, &Trial)| {
        let tone = match trial.verdict {
            Verdict::Good => Tone::Good,
            Verdict::Bad => Tone::Bad,
            Verdict::Skip => Tone::Notable,
        };
        // The failure under study is quoted once.
        let detail = trial.detail().filter(|_| trial.verdict == Verdict::Skip);
        let detail = detail.or_else(|| first.detail().filter(|_| number == 1)).unwrap_or_default();
        let label = plan.label(&trial.purpose, &trial.reverted);
        let cells = [format!("{number:>2}").into(), label.into(), tone.of(trial.result())];
        Line::row(cells, Tone::Muted.of(clip(&detail, WIDEST_DETAIL)))
    };
    let table = Form::Table(&["Trial", "Environment", "Result", "Detail"]);
    document.section("Trials", summary, List::essential(table, (1..).zip(trials).map(row)));
}
