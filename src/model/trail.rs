//! How a log came by the facts of a section.

use std::collections::{BTreeMap, BTreeSet};

use super::{Fact, Location, Package, Value};

/// Of one name, the first statements and the latest are kept.
const MOST_OF_A_NAME: usize = 8;
const MOST_NAMES: usize = 10_000;
const MOST_INSTALLS: usize = 1000;
const LONGEST_VALUE: usize = 512;

/// What a section was before the end of the log, and what the log leaves open. Other inputs have none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trail {
    /// The first statement of each value that a later line replaced or repeated, oldest first.
    earlier: BTreeMap<String, Vec<Fact>>,
    /// The last line of each install that said that it was over.
    install_ends: BTreeSet<Location>,
    /// The last line of a final list that no line closes, so that a cut could have shortened it.
    pub open_list_end: Option<Location>,
    /// Where a capture last listed it, which makes up for output that is missing before that.
    pub captured_at: Option<Location>,
    /// What only a banner or a message names, and no install or listing.
    pub only_mentioned: BTreeSet<String>,
    /// Whether an install that was not seen through may have changed what the facts say.
    pub is_unsettled: bool,
    /// Whether it shows only because an install repeats one that went elsewhere.
    pub is_repeat: bool,
    /// What would list this environment, worded as an order.
    pub way_to_list: Option<String>,
}

impl Trail {
    /// Notes a fact that is about to be stated anew.
    pub fn keep(&mut self, name: &str, fact: &Fact) {
        let is_full = self.earlier.len() >= MOST_NAMES;
        let facts = self.earlier.get_mut(name);
        let is_known =
            |last: &Fact| last.value == fact.value && last.package.build == fact.package.build;
        if facts.as_ref().and_then(|facts| facts.last()).map_or(is_full, is_known) {
            return;
        }
        let package = Package { required_by: Vec::new(), ..fact.package.clone() };
        let bare = Fact { package, value: fact.value.clone(), at: fact.at };
        if bare.size(name) > LONGEST_VALUE {
            return;
        }
        match facts {
            Some(facts) => {
                facts.truncate(MOST_OF_A_NAME - 1);
                facts.reserve_exact(1);
                facts.push(bare);
            }
            None => _ = self.earlier.insert(name.to_owned(), vec![bare]),
        }
    }

    /// Notes a fact that no longer holds from `at` on.
    pub fn lose(&mut self, name: &str, fact: &Fact, at: Location) {
        self.keep(name, fact);
        self.keep(name, &Fact::new(Value::Absent, Some(at)));
    }

    pub fn end_install(&mut self, at: Location) {
        if self.install_ends.len() < MOST_INSTALLS {
            self.install_ends.insert(at);
        }
    }

    /// Where the install that was running at `at`, or else the next, ended.
    pub fn install_end(&self, at: Location) -> Option<Location> {
        self.install_ends.range(at..).next().copied()
    }

    pub fn of(&self, name: &str) -> &[Fact] {
        self.earlier.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn statements(&self) -> impl Iterator<Item = (&String, &Fact)> {
        self.earlier.iter().flat_map(|(name, facts)| facts.iter().map(move |fact| (name, fact)))
    }

    /// Takes in the trail of what came after.
    pub fn extend(&mut self, later: Trail) {
        later.statements().for_each(|(name, fact)| self.keep(name, fact));
        later.install_ends.into_iter().for_each(|at| self.end_install(at));
        self.only_mentioned.extend(later.only_mentioned);
        self.open_list_end = later.open_list_end.or(self.open_list_end);
        self.captured_at = later.captured_at.or(self.captured_at);
        self.is_unsettled |= later.is_unsettled;
        self.way_to_list = later.way_to_list.or(self.way_to_list.take());
    }

    pub(super) fn rewritten(&self, rewrite: impl Fn(&str, &Fact) -> (String, Fact)) -> Trail {
        let mut trail = Trail { earlier: BTreeMap::new(), ..self.clone() };
        for (name, fact) in self.statements().map(|(name, fact)| rewrite(name, fact)) {
            trail.keep(&name, &fact);
        }
        trail
    }
}
