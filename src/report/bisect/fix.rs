//! The constraints, whether a fresh install passed with them, and where they went.

use super::Bisection;
use super::layout::title;
use crate::bisect::{Bound, Constraint, End, Fix};
use crate::report::document::{Document, Form, List, Phrase, Tone};
use crate::text::tidy_string;

pub fn lay_out(document: &mut Document, bisection: &Bisection) {
    let Some(fix) = bisection.fix() else { return };
    let of = fix.resolved.as_ref().map_or("the requirements", |it| &it.of);
    let verdict = match fix.trial.run.end {
        _ if fix.is_verified() => {
            Tone::Good.of("verified") + format!(": a fresh install of {of} passes")
        }
        End::NotBuilt(_) => {
            Tone::Bad.of("not verified") + format!(": {of} cannot be installed with it")
        }
        _ => {
            Tone::Bad.of("not verified")
                + format!(": after a fresh install of {of}, the command {}", fix.trial.result())
        }
    };
    document.heading("Fix", verdict);
    document.list(List::essential(Form::Commands, fix.constraints.iter().map(line)));
    for experiment in bisection.further {
        let Some(culprit) = experiment.cause().first().map(|it| title(&it.change)) else {
            continue;
        };
        let error = experiment.trials.first().and_then(|it| it.detail()).unwrap_or_default();
        document.say(format!("  A fresh install also brings {culprit}, which fails too: {error}"));
    }
    if fix.is_verified() {
        return placement(document, fix, bisection.is_written);
    }
    let output =
        fix.trial.run.transcript.tail.0.iter().map(|line| Tone::Muted.of("|") + " " + line);
    document.list(List::new(Form::Errors, output));
}

fn line(constraint: &Constraint) -> Phrase {
    let remark = match constraint.bound {
        _ if constraint.is_for_builds => "  # where wheels are built",
        Bound::From(_) => "  # upgrade: a later release works",
        Bound::Any => "  # nothing else installs it any more",
        _ => "",
    };
    Phrase::from(constraint.to_string()) + Tone::Muted.of(remark)
}

fn placement(document: &mut Document, fix: &Fix, is_written: bool) {
    for (constraint, place) in &fix.placement.declined {
        document.say(format!("  Add `{constraint}` {place}."));
    }
    for edit in &fix.placement.edits {
        let diff = tidy_string(&edit.diff());
        let lines = diff.lines().map(|line| match line.as_bytes().first() {
            Some(b'+') => Tone::Good.of(line),
            Some(b'-') => Tone::Bad.of(line),
            _ => Tone::Muted.of(line),
        });
        let heading = format!(
            "{} {}",
            if is_written { "Changed" } else { "--fix would change" },
            edit.path.display()
        );
        let next = fix.placement.afterwards.iter().map(|command| format!("then run `{command}`"));
        document.section(
            &heading,
            Vec::from_iter(next).join(", "),
            List::essential(Form::Patch, lines),
        );
    }
}
