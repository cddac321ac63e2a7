//! What `bisect` says: the proof and the pins first, then how they were reached.

use super::{Bisection, fix};
use crate::bisect::{
    Candidate, Conclusion, Experiment, FirstBad, Mix, Purpose, Release, Runtime, Trial, Verdict,
};
use crate::model::{Change, Remedy, Role};
use crate::report::document::{Document, Form, Line, List, Logs, Phrase, Tone};
use crate::report::releases::day;
use crate::text::{clip, count};

const WIDEST_DETAIL: usize = 120;

/// `script` reproduces the failure, and may be empty.
pub fn document<'a>(bisection: &Bisection<'a>, script: Vec<String>) -> Document<'a> {
    let subject = format!("{} → {}", bisection.old.name, bisection.new.name);
    let experiment = bisection.experiment;
    let headline = match experiment.cause().first() {
        Some(culprit) => format!("Proven cause: {}", title(&culprit.change)),
        None => "No proof".to_owned(),
    };
    let mut document = Document::new("bisect", &subject, &headline);
    if let Conclusion::Proved(cause) = &experiment.conclusion {
        proof(&mut document, bisection, cause);
        fix::lay_out(&mut document, bisection);
        remedy(&mut document, bisection);
    } else {
        no_proof(&mut document, bisection);
        not_rebuilt(&mut document, bisection);
    }
    document.section("To reproduce", "in an empty folder", List::essential(Form::Script, script));
    departures(&mut document, bisection);
    trials(&mut document, bisection);
    let kept = experiment.kept.iter().map(|kept| kept.display().to_string());
    document.section("Kept environment", "", List::essential(Form::Commands, kept));
    document
}

pub(super) fn title(change: &Change) -> String {
    let place = if change.role == Role::Throwaway { " (a build requirement)" } else { "" };
    format!("{} {}{place}", change.name, change.transition())
}

fn proof<'a>(document: &mut Document<'a>, bisection: &Bisection<'a>, cause: &Mix) {
    let Experiment { plan, trials, sequel, .. } = bisection.experiment;
    let logs = Logs::two(bisection.old, bisection.new);
    let cited = |sentence: Phrase, change: &Change| {
        Line::from(sentence).citing(logs.cite(&change.name, change.old.at(), change.new.at()))
    };
    document.heading("Proven cause", "");
    let (leaders, followers): (Vec<usize>, Vec<usize>) =
        plan.in_order(trials, cause).into_iter().partition(|&it| plan.leads(cause, it));
    for &number in &leaders {
        let change = &plan.candidates[number].change;
        document.say(cited(Phrase::from("  ") + Tone::Strong.of(title(change)), change));
        if let Some(trial) = plan.without(trials, cause, number) {
            let when =
                if leaders.len() == 1 { "with this change" } else { "with only the rest reverted" };
            let detail = trial.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
            document.say(format!("    {when}, the command {}{detail}", trial.result()));
        }
        for found in sequel.first_bad.iter().filter(|found| found.package == number) {
            document.say(format!("    {}", turning_point(found)));
        }
    }
    if !followers.is_empty() {
        document.say("  These can only move with it, so no trial tells them from it:");
        for change in followers.iter().map(|&at| &plan.candidates[at].change) {
            document.say(cited(format!("    {}", title(change)).into(), change));
        }
    }
    let (some, of) = (cause.len(), count(plan.candidates.len(), "change"));
    let these = if some == 1 { "this" } else { "these" };
    let reverted = format!("  With only {these} reverted ({some} of {of}), the command ");
    let result = if bisection.options.compare.is_some() { "writes what it did" } else { "passes" };
    document.say(Phrase::from(reverted) + Tone::Good.of(result) + ".");
}

pub(super) fn dated(release: &Release) -> String {
    let date = release.released.map(|time| format!(" ({})", day(time))).unwrap_or_default();
    format!("{}{date}", release.version)
}

pub(super) fn turning_point(found: &FirstBad) -> String {
    let (good, bad) = (dated(&found.last_good), dated(&found.first_bad));
    let mended = found
        .mended
        .as_ref()
        .map(|it| format!("; it works again in {}", dated(it)))
        .unwrap_or_default();
    let doubt = match found.untested.as_slice() {
        [] => return format!("first bad release: {bad}; last good: {good}{mended}"),
        [only] => only.to_string(),
        all @ [first, .., last] => {
            format!("{} from {first} to {last}", count(all.len(), "release"))
        }
    };
    format!("{good} is good and {bad} is bad; {doubt} could not be tested{mended}")
}

fn remedy(document: &mut Document, bisection: &Bisection) {
    let cause = bisection.experiment.cause();
    let has_pins = !bisection.pins().is_empty();
    let heading = if bisection.fix().is_some() { "Or pin exactly" } else { "Pin" };
    document.heading(if has_pins { heading } else { "To do" }, "");
    let line = |Candidate { remedy, .. }: &Candidate| match remedy {
        Remedy::Pin { .. } | Remedy::Configure(_) => remedy.to_string(),
        other => format!("# {other}"),
    };
    document.list(List::essential(Form::Commands, cause.into_iter().map(line)));
    if has_pins && !bisection.options.is_online {
        document.say(
            Tone::Muted
                .of("  `bisect --fix` finds the loosest constraint, verifies it and writes it."),
        );
    }
}

fn no_proof(document: &mut Document, bisection: &Bisection) {
    let experiment = bisection.experiment;
    document.heading("No proof", bisection.summary());
    let output: Vec<&String> = match &experiment.conclusion {
        Conclusion::Stopped(error) => error.output().iter().collect(),
        _ => {
            experiment.trials.last().into_iter().flat_map(|it| &it.run.transcript.tail.0).collect()
        }
    };
    let output = output.into_iter().map(|line| Tone::Muted.of("|") + " " + line);
    document.list(List::essential(Form::Errors, output));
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
    document.section("Not as in the builds", "", rows);
}

fn trials(document: &mut Document, bisection: &Bisection) {
    let Experiment { plan, trials, .. } = bisection.experiment;
    if trials.is_empty() {
        return;
    }
    let Runtime { name, old, new } = &plan.runtime;
    let versions = if old == new { new.clone() } else { format!("{old} and {new}") };
    let runtime = if new.is_empty() { String::new() } else { format!(", on {name} {versions}") };
    let installers = plan.installers.join(" and ");
    let summary = format!(
        "{} of `{}`{runtime}{}{installers}",
        trials.len(),
        clip(&bisection.command().replace('\n', " "), WIDEST_DETAIL),
        if installers.is_empty() { "" } else { " with " },
    );
    let row = |(number, trial): (usize, &Trial)| {
        let tone = match trial.verdict {
            Verdict::Good => Tone::Good,
            Verdict::Bad => Tone::Bad,
            Verdict::Skip => Tone::Notable,
        };
        // The failure under study is quoted once.
        let is_news = trial.verdict == Verdict::Skip || trial.purpose == Purpose::New;
        let detail = trial.detail().filter(|_| is_news).unwrap_or_default();
        let label = plan.label(&trial.purpose, &trial.reverted);
        let cells = [format!("{number:>2}").into(), label.into(), tone.of(trial.result())];
        Line::row(cells, Tone::Muted.of(clip(&detail, WIDEST_DETAIL)))
    };
    let table = Form::Table(&["Trial", "Environment", "Result", "Detail"]);
    document.section("Trials", summary, List::essential(table, (1..).zip(trials).map(row)));
}
