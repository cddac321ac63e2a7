//! A build's facts in little memory. Most are the same in every build, so each is stored once.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use crate::diff;
use crate::model::{Location, Origin, PackageSource, Section, Snapshot, Value};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Statement {
    pub name: String,
    pub value: Value,
}

/// The statements of all builds.
#[derive(Default)]
pub struct Pool(Mutex<BTreeSet<Arc<Statement>>>);

pub struct Digest {
    /// The sections, with their facts taken out.
    pub shells: Vec<Section>,
    /// The facts of each shell, sorted by name.
    facts: Vec<Box<[Cited]>>,
    /// Another tool's lockfile has no names for scopes, and means the main one.
    pub names_scopes: bool,
}

struct Cited {
    statement: Arc<Statement>,
    file: u32,
    /// Zero for none.
    line: u32,
}

impl Digest {
    pub fn of(snapshot: &Snapshot, pool: &Pool) -> Self {
        let mut shells = snapshot.portable_sections();
        let mut pool = pool.0.lock().unwrap_or_else(PoisonError::into_inner);
        let facts = shells.iter_mut().map(|section| {
            let cited = std::mem::take(&mut section.facts).into_iter().map(|(name, fact)| {
                // The project's own version is no drift.
                let is_own = fact.package.source == PackageSource::Project;
                let statement =
                    Statement { name, value: if is_own { Value::Present } else { fact.value } };
                let statement =
                    pool.get(&statement).cloned().unwrap_or_else(|| Arc::new(statement));
                pool.insert(Arc::clone(&statement));
                let at =
                    fact.at.and_then(|at| at.file.try_into().ok().zip(at.line.try_into().ok()));
                let (file, line) = at.unwrap_or_default();
                Cited { statement, file, line }
            });
            cited.collect()
        });
        let names_scopes = !matches!(snapshot.origin, Origin::Inventory(_));
        Digest { facts: facts.collect(), shells, names_scopes }
    }

    pub fn statements(&self, shell: usize) -> impl Iterator<Item = &Statement> {
        self.facts[shell].iter().map(|cited| &*cited.statement)
    }

    /// What one section says of a name, and where. `None` if it does not say.
    pub fn look_up(&self, shell: usize, name: &str) -> Option<(&Value, Option<Location>)> {
        let facts = &self.facts[shell];
        match facts.binary_search_by(|cited| cited.statement.name.as_str().cmp(name)) {
            Ok(index) => {
                let Cited { statement, file, line } = &facts[index];
                let at = Location { file: *file as usize, line: u64::from(*line) };
                Some((&statement.value, (*line > 0).then_some(at)))
            }
            Err(_) => {
                diff::side(Some(&self.shells[shell]), name).fact().map(|_| (&Value::Absent, None))
            }
        }
    }
}
