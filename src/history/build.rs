//! One build of a series, in little memory. Most facts are in every build, so each is stored once.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use crate::diff;
use crate::model::{Fact, Kind, Location, Section, Snapshot, Step, Value, is_same_commit};

/// A name and its fact, without the lines that differ from build to build.
#[derive(PartialEq, Eq, Hash)]
struct Statement {
    name: String,
    fact: Fact,
}

struct Cited {
    statement: Arc<Statement>,
    at: Option<Location>,
}

/// The statements of all builds.
#[derive(Default)]
pub(super) struct Pool(Mutex<HashSet<Arc<Statement>>>);

/// A fact, and the line that states it.
pub(super) type Said<'a> = (&'a Fact, Option<Location>);

static ABSENT: LazyLock<Fact> = LazyLock::new(|| Fact::new(Value::Absent, None));

pub struct Build {
    /// All that `diff` and the reports ask of it, but for its sections' facts.
    pub summary: Snapshot,
    /// Its address, if it is on a server.
    pub page: Option<String>,
    /// The facts of each section, sorted by name.
    facts: Vec<Box<[Cited]>>,
}

impl Build {
    pub(super) fn new(snapshot: &Snapshot, page: Option<&str>, pool: &Pool) -> Build {
        let mut sections = snapshot.portable_sections();
        let facts = sections.iter_mut().map(|section| pool.take_facts(section)).collect();
        let silent = |step: &Step| Step { commands: Vec::new(), tail: Vec::new(), ..step.clone() };
        let summary = Snapshot {
            name: snapshot.name.clone(),
            origin: snapshot.origin,
            files: snapshot.files.clone(),
            outcome: snapshot.outcome,
            started: snapshot.started,
            commit: snapshot.commit.clone(),
            sections,
            roots: snapshot.roots.clone(),
            steps: snapshot.steps.iter().map(silent).collect(),
            cuts: snapshot.cuts.clone(),
            ..Snapshot::default()
        };
        Build { summary, page: page.map(str::to_owned), facts }
    }

    /// The summary with its facts put back.
    pub(super) fn snapshot(&self) -> Snapshot {
        let mut snapshot = self.summary.clone();
        for (section, facts) in snapshot.sections.iter_mut().zip(&self.facts) {
            for Cited { statement, at } in facts {
                let fact = Fact { at: *at, ..statement.fact.clone() };
                section.facts.insert(statement.name.clone(), fact);
            }
        }
        snapshot
    }

    pub(super) fn values(&self, section: usize) -> impl Iterator<Item = (&str, &Value)> {
        self.facts[section].iter().map(|it| (it.statement.name.as_str(), &it.statement.fact.value))
    }

    /// What one section says of a name. `None` if it does not say.
    pub(super) fn look_up(&self, section: usize, name: &str) -> Option<Said<'_>> {
        let facts = &self.facts[section];
        if let Ok(index) = facts.binary_search_by(|it| it.statement.name.as_str().cmp(name)) {
            return Some((&facts[index].statement.fact, facts[index].at));
        }
        diff::side(self.summary.sections.get(section), name).fact().map(|_| (&*ABSENT, None))
    }

    /// Where the log stated a value that it went on to replace.
    pub(super) fn earlier(&self, kind: Kind, name: &str, value: &Value) -> Option<Said<'_>> {
        let mut facts = self.summary.sections_of(kind).flat_map(|section| section.trail.of(name));
        facts.find(|fact| fact.value == *value).map(|fact| (fact, fact.at))
    }

    /// Whether the two built the same source, if both logs say.
    pub fn same_commit(&self, other: &Build) -> Option<bool> {
        Some(is_same_commit(self.summary.commit.as_ref()?, other.summary.commit.as_ref()?))
    }
}

impl Pool {
    fn take_facts(&self, section: &mut Section) -> Box<[Cited]> {
        let mut pool = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cited = std::mem::take(&mut section.facts).into_iter().map(|(name, mut fact)| {
            let at = fact.at.take();
            fact.package.required_by.iter_mut().for_each(|requirement| requirement.at = None);
            let statement = Statement { name, fact };
            let statement = pool.get(&statement).cloned().unwrap_or_else(|| Arc::new(statement));
            pool.insert(Arc::clone(&statement));
            Cited { statement, at }
        });
        cited.collect()
    }
}
