//! `[require]`: what a build must have, whatever a lock says.

use schemars::JsonSchema;
use serde::Deserialize;

use super::folder::Folder;
use super::{Level, Policy, Shortfall, Subject, Verdict};
use crate::model::{Answer, Gap, Location, Role, Section, Snapshot};
use crate::text::tidy_string;

/// What a build must have. It needs no lock.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Requirements {
    /// GPU targets that must be built, as machine code.
    gpu_targets: Vec<String>,
    /// Features that must be on.
    features: Vec<String>,
    /// Folders that no compiler or package may come from. A last name may end in `*`.
    #[schemars(with = "Vec<String>")]
    nothing_from: Vec<Folder>,
}

/// One entry of `[require]`.
#[derive(Clone, Copy)]
enum Demand<'a> {
    Fact { key: &'static str, kind: &'static str, name: &'a str },
    NothingFrom(&'a Folder),
}

/// What one job of a build says to a demand.
#[derive(Default)]
struct Reply {
    /// Whether the job has anything to do with it.
    is_concerned: bool,
    is_shown: bool,
    objections: Vec<(Level, String, Option<Location>)>,
}

impl Requirements {
    pub fn is_empty(&self) -> bool {
        self.demands().next().is_none()
    }

    fn demands(&self) -> impl Iterator<Item = Demand<'_>> {
        let lists = [
            ("gpu-targets", "gpu-target", &self.gpu_targets),
            ("features", "feature", &self.features),
        ];
        let facts = lists.into_iter().flat_map(|(key, kind, names)| {
            names.iter().map(move |name| Demand::Fact { key, kind, name })
        });
        facts.chain(self.nothing_from.iter().map(Demand::NothingFrom))
    }
}

impl Policy {
    /// Each job that is concerned must meet each demand, and at least one must be.
    pub(super) fn judge_requirements(&self, verdict: &mut Verdict, build: &Snapshot) {
        let jobs = build.jobs();
        let lasting = || build.sections.iter().filter(|it| it.role != Role::Throwaway);
        let names: Vec<_> = jobs.names().map(Some).chain([None]).collect();
        for demand in self.require.demands() {
            let mut replies = Vec::new();
            for job in &names {
                let sections: Vec<_> = lasting().filter(|it| jobs.of(&it.scope) == *job).collect();
                replies.push((*job, demand.reply(&sections)));
            }
            replies.retain(|(_, reply)| reply.is_concerned);
            if replies.is_empty() {
                replies.push((None, Reply::default()));
            }
            for (job, reply) in replies {
                for (level, detail, at) in reply.objections {
                    self.record(
                        verdict,
                        Subject::Unmet(demand.shortfall(job, &detail, at)),
                        level,
                        None,
                    );
                }
                if !reply.is_shown {
                    let unproven = Subject::Unproven(demand.shortfall(job, demand.unshown(), None));
                    self.record(verdict, unproven, Level::Deny, None);
                }
            }
        }
    }
}

impl Demand<'_> {
    fn reply(self, sections: &[&Section]) -> Reply {
        let mut reply = match self {
            Demand::Fact { kind, name, .. } => {
                let of_kind = sections.iter().copied().filter(|it| it.kind.name == kind);
                has_fact(of_kind.collect(), name)
            }
            Demand::NothingFrom(folder) => takes_nothing_from(sections, folder),
        };
        // What a configure that did not finish meant to build, it has not built.
        if sections.iter().any(|it| !it.kind.is_package() && it.gap == Some(Gap::Unfinished)) {
            reply.is_shown = false;
        }
        reply.is_shown |= reply.objections.iter().any(|(level, ..)| *level == Level::Deny);
        reply
    }

    fn unshown(self) -> &'static str {
        match self {
            Demand::Fact { .. } => "not shown by the build",
            Demand::NothingFrom(_) => {
                "the build does not show where its compiler and packages came from"
            }
        }
    }

    fn shortfall(self, job: Option<&str>, detail: &str, at: Option<Location>) -> Shortfall {
        let (key, name) = match self {
            Demand::Fact { key, name, .. } => (key, name),
            Demand::NothingFrom(folder) => ("nothing-from", folder.name()),
        };
        let job = job.map(|job| format!(" (job `{job}`)")).unwrap_or_default();
        Shortfall { key, name: tidy_string(name), detail: format!("{detail}{job}"), at }
    }
}

/// The main scope decides, and another that says no only warns. Where it is silent, they all decide.
fn has_fact(sections: Vec<&Section>, name: &str) -> Reply {
    let answers: Vec<_> = sections.iter().map(|it| (*it, it.kind.rules.meets(it, name))).collect();
    let known = || answers.iter().filter(|(_, answer)| *answer != Answer::Unknown);
    let main_knows = known().any(|(section, _)| section.role == Role::Main);
    let objections = known().filter_map(|(section, answer)| {
        let Answer::No(instead, at) = answer else { return None };
        Some(match section.role {
            Role::Main => (Level::Deny, instead.clone(), *at),
            _ => {
                let level = if main_knows { Level::Warn } else { Level::Deny };
                (level, format!("in `{}`, {instead}", section.scope.leaf()), *at)
            }
        })
    });
    Reply {
        is_concerned: !sections.is_empty(),
        is_shown: known().next().is_some(),
        objections: objections.collect(),
    }
}

/// A search that shows its compiler's path is a fresh one, and so shows what else it found.
fn takes_nothing_from(sections: &[&Section], folder: &Folder) -> Reply {
    let mut reply = Reply::default();
    for section in sections {
        reply.is_concerned |= section.kind.is_key || section.kind.is_sought;
        for (name, fact) in section.present() {
            let Some(origin) = &fact.package.origin else { continue };
            reply.is_concerned = true;
            reply.is_shown |= section.kind.is_key;
            let label = section.kind.rules.label(name);
            let source =
                if label.contains(origin) { label } else { format!("{label} from {origin}") };
            if folder.holds(origin) {
                reply.objections.push((Level::Deny, format!("the build takes {source}"), fact.at));
            } else if folder.may_link_to(origin) {
                let detail = format!(
                    "the build takes {source}, which may be the same folder; `*` at the end forbids it"
                );
                reply.objections.push((Level::Warn, detail, fact.at));
            }
        }
    }
    reply.is_shown &= sections.iter().all(|it| it.gap != Some(Gap::Clipped));
    reply
}
