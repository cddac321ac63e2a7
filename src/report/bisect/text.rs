//! `bisect` as text: the proof and the pins first, then how they were reached.

use super::Bisection;
use crate::bisect::{self, Candidate, Conclusion, Experiment, FirstBad, Mix, Trial, Verdict, Want};
use crate::model::Change;

use crate::report::page::{BAD, DIM, GOOD, HEADING, NOTICE, Page, Screen, styled};
use crate::report::releases::day;
use crate::text::{clip, count};

const WIDEST_DETAIL: usize = 120;

pub fn report(bisection: &Bisection, screen: Screen) -> String {
    let mut page = Page::new(screen);
    let experiment = bisection.experiment;
    if let Conclusion::Proved(cause) = &experiment.conclusion {
        proof(&mut page, bisection, cause);
        remedy(&mut page, bisection);
    } else {
        no_proof(&mut page, bisection);
        not_rebuilt(&mut page, bisection);
    }
    departures(&mut page, bisection);
    trials(&mut page, bisection);
    if let Some(kept) = &experiment.kept {
        page.heading("Kept environment", "");
        page.verbatim(format!("  {}", kept.display()));
    }
    page.finish()
}

fn proof(page: &mut Page, bisection: &Bisection, cause: &Mix) {
    let Experiment { plan, trials, first_bad, .. } = bisection.experiment;
    page.heading("Proven cause", "");
    for (&number, Candidate { change, .. }) in cause.iter().zip(plan.members(cause)) {
        let sides = [(bisection.old, &change.old), (bisection.new, &change.new)];
        let lines: Vec<String> =
            sides.iter().filter_map(|(build, side)| Some(build.cite(side.at()?))).collect();
        let title = styled(HEADING, format!("{} {}", change.name, change.transition()));
        page.line(format!("  {title}  {}", styled(DIM, lines.join("  "))).trim_end());
        if let Some(trial) = bisect::without(trials, cause, number) {
            let when =
                if cause.len() == 1 { "with this change" } else { "with only the rest reverted" };
            let detail = trial.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
            page.line(format!("    {when}, the command {}{detail}", trial.result()));
        }
        for found in first_bad.iter().filter(|found| found.name == change.name) {
            page.line(format!("    {}", turning_point(found)));
        }
    }
    let (some, of) = (cause.len(), count(plan.candidates.len(), "change"));
    let (these, passes) = (if some == 1 { "this" } else { "these" }, styled(GOOD, "passes"));
    page.line(format!("  With only {these} reverted ({some} of {of}), the command {passes}."));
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

fn remedy(page: &mut Page, bisection: &Bisection) {
    page.heading(if bisection.pins().is_empty() { "To do" } else { "Pin" }, "");
    for Candidate { change, old } in bisection.experiment.cause() {
        let name = &change.name;
        let found = bisection.experiment.first_bad.iter().find(|found| found.name == *name);
        let looser = found.map(|found| styled(DIM, format!("  # or {}", found.bound())));
        page.verbatim(match old {
            Some(Want::Pinned(pin)) => format!("  {pin}{}", looser.unwrap_or_default()),
            Some(Want::Absent) => format!("  # keep {name} out of the environment"),
            Some(Want::Seed) => format!("  # leave {name} as a new virtualenv has it"),
            None => format!("  # use Python {}", change.old.text().unwrap_or_default()),
        });
    }
}

fn no_proof(page: &mut Page, bisection: &Bisection) {
    let experiment = bisection.experiment;
    page.heading("No proof", &bisection.summary());
    let output: Vec<&str> = match &experiment.conclusion {
        Conclusion::Stopped(error) => error.output().iter().map(String::as_str).collect(),
        _ => experiment.trials.last().into_iter().flat_map(|it| it.run.transcript.tail()).collect(),
    };
    for line in output {
        page.verbatim(format!("  {} {line}", styled(DIM, "|")));
    }
    let narrowed = experiment.narrowed_to();
    if !narrowed.is_empty() {
        let (some, of) = (narrowed.len(), count(experiment.plan.candidates.len(), "change"));
        page.heading(
            "Known so far",
            &format!("the command passes with these {some} of {of} reverted"),
        );
        page.table(narrowed.iter().map(|it| vec![it.change.name.clone(), it.change.transition()]));
    }
}

fn not_rebuilt(page: &mut Page, bisection: &Bisection) {
    let row = |change: &Change| {
        let scope = change.scope().map(|scope| format!("in {scope}")).unwrap_or_default();
        vec![change.kind.noun.to_owned(), change.name.clone(), change.transition(), scope]
    };
    let source = bisection.commits().map(|(old, new)| {
        vec!["source".to_owned(), "commit".to_owned(), format!("{old:.12} → {new:.12}")]
    });
    let changes = bisection.experiment.not_rebuilt(bisection.diff).into_iter().map(row);
    let rows: Vec<_> = source.into_iter().chain(changes).collect();
    if !rows.is_empty() {
        page.heading("Also different", "bisect cannot rebuild these");
        page.table(rows);
    }
}

fn departures(page: &mut Page, bisection: &Bisection) {
    let departures = &bisection.experiment.plan.departures;
    if !departures.is_empty() {
        page.heading("Not as in the builds", &count(departures.len(), "package"));
        page.table(departures.iter().map(|it| vec![it.name.clone(), it.how.clone()]));
    }
}

fn trials(page: &mut Page, bisection: &Bisection) {
    let Experiment { plan, pythons, trials, .. } = bisection.experiment;
    let Some(first) = trials.first() else { return };
    let old_python = pythons.old.as_ref().map(|old| format!("{} and ", old.version));
    let summary = format!(
        "{} of `{}`, on Python {}{} with {}",
        trials.len(),
        clip(&bisection.command().replace('\n', " "), WIDEST_DETAIL),
        old_python.unwrap_or_default(),
        pythons.new.version,
        bisection.options.installer.name(),
    );
    page.heading("Trials", &summary);
    let row = |(number, trial): (usize, &Trial)| {
        let style = match trial.verdict {
            Verdict::Good => GOOD,
            Verdict::Bad => BAD,
            Verdict::Skip => NOTICE,
        };
        // The failure under study is quoted once.
        let detail = trial.detail().filter(|_| trial.verdict == Verdict::Skip);
        let detail = detail.or_else(|| first.detail().filter(|_| number == 1)).unwrap_or_default();
        vec![
            format!("{number:>2}"),
            plan.label(&trial.purpose, &trial.reverted),
            styled(style, trial.result()),
            styled(DIM, clip(&detail, WIDEST_DETAIL)),
        ]
    };
    page.whole_table((1..).zip(trials).map(row));
}
