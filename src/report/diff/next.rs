//! The one command that would settle what the evidence leaves open.

use super::Comparison;
use crate::explain::{Conclusion, programs};
use crate::model::{Gap, Location, Origin, PackageSource, Snapshot};
use crate::report::document::{Document, Form, List, Priority};
use crate::text::shell::{self, quoted};
use crate::text::tidy_string;

/// What is missing, and the command that would find it out.
pub struct NextStep {
    purpose: &'static str,
    pub(super) command: String,
}

impl NextStep {
    pub fn lay_out(&self, document: &mut Document) {
        document.section(
            self.purpose,
            "",
            List::new(Form::Commands, [&self.command]).with(Priority::Major),
        );
    }

    /// `baseline` and `build` are the arguments that name the two to another command.
    pub fn after(
        comparison: &Comparison,
        baseline: &[String],
        build: &[String],
    ) -> Option<NextStep> {
        let Comparison { old, new, diff, explanation, .. } = *comparison;
        let failure = explanation.failure.as_ref()?;
        if explanation.conclusion != Conclusion::Unclear {
            return None;
        }
        let has_packages = new.with_findings().is_some_and(|it| it.present().next().is_some());
        let can_rebuild = diff.known().any(|change| change.kind.fills_environment);
        let (purpose, command) = match old.origin {
            Origin::Nothing if has_packages => (
                "To see what changed, name a day on which it worked",
                format!("builddrift explain {} --since '2 weeks ago'", words(build)),
            ),
            Origin::Nothing if new.sections.iter().any(|it| it.gap == Some(Gap::Quiet)) => (
                "An install was quiet. To see what it installed, add this to the build after it",
                "builddrift capture".to_owned(),
            ),
            Origin::Nothing => (
                "To see what changed, give a log or a lock of a build that worked",
                format!("builddrift explain {} --baseline GREEN.log", words(build)),
            ),
            _ if can_rebuild => {
                return Some(NextStep::bisect(
                    new,
                    baseline,
                    build,
                    failing_command(new, failure.step_at),
                ));
            }
            _ => return None,
        };
        Some(NextStep { purpose, command })
    }

    pub fn bisect(
        new: &Snapshot,
        baseline: &[String],
        build: &[String],
        command: Option<String>,
    ) -> NextStep {
        let command = command.unwrap_or("COMMAND".to_owned());
        let mut packages = new.with_findings().into_iter().flat_map(|section| section.present());
        let had_project = packages.any(|(_, fact)| fact.package.source == PackageSource::Project);
        let project = if had_project { " --project ." } else { "" };
        NextStep {
            purpose: "To find out by rebuilding, run this in the project's folder",
            command: format!(
                "builddrift bisect {} {}{project} -- {command}",
                words(baseline),
                words(build)
            ),
        }
    }
}

fn words(words: &[String]) -> String {
    let words = words.iter().map(|word| match word.as_str() {
        "-" => "LOG".to_owned(),
        // A link may hold a password.
        word => quoted(&tidy_string(word)).to_string(),
    });
    words.collect::<Vec<_>>().join(" ")
}

/// The step's command, if it is a single one that builds or tests. Each word of it stays a word.
fn failing_command(build: &Snapshot, at: Location) -> Option<String> {
    let step = build.steps.iter().find(|step| step.at == at).filter(|it| programs::is_work(it))?;
    let invocations: Vec<_> =
        step.commands.iter().flat_map(|it| shell::invocations(&it.text)).collect();
    let [only] = &invocations[..] else { return None };
    Some(only.words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "))
}
