//! The differences in behaviour, as titled sentences.

use crate::explain::contrast::{Presence, StepChange, StepStatus, SymptomGroup};
use crate::explain::{Contrast, Explanation};
use crate::model::{Location, Severity};
use crate::report::document::{Document, Form, Line, List, Logs, Priority, Tone};
use crate::text::{clip, count, tally};

/// How many characters of a step's name, and of its changed arguments, a sentence quotes.
const NAME_WIDTH: usize = 60;
const ARGUMENTS_WIDTH: usize = 100;

/// A page folds a file's diff that has more lines.
const LONGEST_OPEN_PATCH: usize = 12;

/// A sentence, with its lines in the old log and the new.
type Statement = (String, Option<Location>, Option<Location>);

/// The ways in which the behaviour differs, the weightiest first.
pub fn differences<'a>(document: &mut Document<'a>, logs: Logs<'a>, explanation: &Explanation) {
    let contrast = &explanation.contrast;
    let not_compared =
        contrast.not_compared.iter().map(|it| (it.text.clone(), it.old_at, it.new_at));
    let topics = [
        ("Errors", symptoms(contrast, Severity::Error)),
        ("Tests", tests(contrast)),
        ("Warnings", symptoms(contrast, Severity::Warning)),
        ("Features", (String::new(), features(contrast))),
        ("Other output", output(contrast)),
        ("Steps", steps(contrast)),
        ("Not compared", (String::new(), not_compared.collect())),
    ];
    let quoted = explanation.failure.iter().flat_map(|it| [&it.error, &it.raised_as]);
    let quoted: Vec<Location> = quoted.flatten().map(|error| error.at).collect();
    let repeats_error = |(_, _, new_at): &Statement| {
        let mut groups = contrast.symptoms.iter().filter(|group| group.count == 1);
        groups.any(|group| Some(group.at) == *new_at && quoted.contains(&group.at))
    };
    for (title, (summary, statements)) in topics {
        if !statements.iter().all(repeats_error) {
            let line = |(text, old_at, new_at)| logs.line(Tone::Plain.quote(text), old_at, new_at);
            document.section(
                title,
                summary,
                List::new(Form::Sentences, statements.into_iter().map(line)),
            );
        }
    }
}

/// Whether the source moved, if both logs say.
pub fn commits<'a>(logs: Logs<'a>, contrast: &Contrast) -> Option<Line<'a>> {
    let (old, new) = contrast.commits.as_ref()?;
    let text = if contrast.same_commit()? {
        format!("Same commit ({:.10}), so only the environment moved", new.text)
    } else {
        format!("The source changed too: commit {:.10} → {:.10}", old.text, new.text)
    };
    Some(logs.line(text, Some(old.at), Some(new.at)))
}

/// Diffs of the configuration that both logs print.
pub fn printed_files<'a>(document: &mut Document<'a>, logs: Logs<'a>, contrast: &Contrast) {
    for file in &contrast.files {
        let lines = |sign| file.diff.lines().filter(|line| line.starts_with(sign)).count();
        let summary = format!("{} added, {} removed", count(lines('+'), "line"), lines('-'));
        let summary = logs.line(summary, Some(file.old_at), Some(file.new_at));
        let lines = file.diff.lines().map(|line| match line.bytes().next() {
            Some(b'+') => Tone::Good.quote(line.trim_end()),
            Some(b'-') => Tone::Bad.quote(line.trim_end()),
            _ => Tone::Muted.quote(line.trim_end()),
        });
        let is_long = file.diff.lines().count() > LONGEST_OPEN_PATCH;
        let patch = List::new(Form::Patch, lines).with(Priority::Minor).folded_if(is_long);
        document.section(&file.path, summary, patch);
    }
}

fn symptoms(contrast: &Contrast, severity: Severity) -> (String, Vec<Statement>) {
    let groups = || contrast.symptoms.iter().filter(move |group| group.severity == severity);
    let total =
        |presence| groups().filter(|g| g.presence == presence).map(|g| g.count).sum::<usize>();
    let line = |group: &SymptomGroup| {
        let times = if group.count > 1 { format!(" ×{}", group.count) } else { String::new() };
        let word = if group.presence == Presence::New { "new" } else { "gone" };
        sided(format!("{word}{times}: {}", group.text), group.presence, group.at)
    };
    let summary = tally([(total(Presence::New), "new"), (total(Presence::Gone), "gone")]);
    (summary, groups().map(line).collect())
}

fn tests(Contrast { totals, tests, .. }: &Contrast) -> (String, Vec<Statement>) {
    let totals = totals.iter().map(|change| {
        let (old, new) = (&change.old, &change.new);
        (format!("{}: {} → {}", new.runner, old.totals, new.totals), Some(old.at), Some(new.at))
    });
    let lines = tests.iter().map(|test| {
        let words = if test.presence == Presence::New { "now fails" } else { "no longer fails" };
        sided(format!("{words}: {}", test.name), test.presence, test.at)
    });
    let failing = tests.iter().filter(|test| test.presence == Presence::New).count();
    let summary = tally([(failing, "newly failing"), (tests.len() - failing, "no longer failing")]);
    (summary, totals.chain(lines).collect())
}

fn features(contrast: &Contrast) -> Vec<Statement> {
    let lines = contrast.features.iter().map(|feature| {
        let state = if feature.enabled { "off → on" } else { "on → off" };
        let reason = feature.reason.as_ref().map(|reason| format!(" ({reason})"));
        let text = format!("{}: {state}{}", feature.name, reason.unwrap_or_default());
        (text, Some(feature.old_at), Some(feature.new_at))
    });
    lines.collect()
}

fn output(contrast: &Contrast) -> (String, Vec<Statement>) {
    let lines = contrast.output.iter().flat_map(|change| {
        let gone =
            change.gone.iter().map(|it| (format!("was: {}", it.text.trim()), Some(it.at), None));
        let new =
            change.new.iter().map(|it| (format!("now: {}", it.text.trim()), None, Some(it.at)));
        gone.chain(new)
    });
    let summary = match contrast.output.as_slice() {
        [only] if only.step.is_empty() => String::new(),
        [only] => format!("of `{}`", clip(&only.step, NAME_WIDTH)),
        several => format!("of {}", count(several.len(), "step")),
    };
    (summary, lines.collect())
}

fn steps(contrast: &Contrast) -> (String, Vec<Statement>) {
    let worded = |word: &dyn Fn(&StepChange) -> Option<String>| -> Vec<Statement> {
        let cited = |step: &StepChange| {
            Some((word(step)?, step.old.map(|it| it.at), step.new.map(|it| it.at)))
        };
        contrast.steps.iter().filter_map(cited).collect()
    };
    let named = |word, status| {
        worded(&|step| {
            (step.status == status)
                .then(|| format!("{word}: {}", clip(&step.name, ARGUMENTS_WIDTH)))
        })
    };
    let groups = [
        ("much slower", worded(&slowdown)),
        ("with other arguments", worded(&|step| step.has_new_arguments().then(|| arguments(step)))),
        ("added", named("added", StepStatus::Added)),
        ("removed", named("removed", StepStatus::Removed)),
    ];
    let summary = tally(groups.iter().map(|(words, lines)| (lines.len(), *words)));
    (summary, groups.into_iter().flat_map(|(_, lines)| lines).collect())
}

fn slowdown(step: &StepChange) -> Option<String> {
    let (old, new) = step.slowdown()?;
    Some(format!("slower: `{}` took {old:.0} s → {new:.0} s", clip(&step.name, NAME_WIDTH)))
}

fn arguments(step: &StepChange) -> String {
    let quoted = |words: &[String]| format!("`{}`", clip(&words.join(" "), ARGUMENTS_WIDTH));
    let (removed, added) = (&step.removed_arguments, &step.added_arguments);
    let change = match (removed.is_empty(), added.is_empty()) {
        (true, _) => format!("now with {}", quoted(added)),
        (_, true) => format!("now without {}", quoted(removed)),
        _ => format!("{} → {}", quoted(removed), quoted(added)),
    };
    match &step.changed_program {
        Some(program) => format!("{}: {change}", clip(program, NAME_WIDTH)),
        None => format!("the step that runs {}: {change}", clip(&step.program, NAME_WIDTH)),
    }
}

fn sided(text: String, presence: Presence, at: Location) -> Statement {
    match presence {
        Presence::New => (text, None, Some(at)),
        Presence::Gone => (text, Some(at), None),
    }
}
