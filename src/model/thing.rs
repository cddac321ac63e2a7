//! The facts that are one thing: a package and its banner, or a compiler, its packages and the
//! option that chose it.

use super::{Change, ChangeKind, Kind, Role};

/// What a fact is about, whichever kind states it. Ties between suspects fall in this order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Identity {
    /// An interpreter, by the name of its tool.
    Runtime(&'static str),
    /// A compiler, or a toolkit that holds one.
    Toolchain(&'static str),
    /// A package, library or program.
    Named(String),
    Setting(String),
    Target(String),
    Other(Kind, String),
}

/// The changes to one thing.
#[derive(Debug, Clone)]
pub struct Thing<'a> {
    pub identity: &'a Identity,
    /// Never empty. The first is the one that reports show.
    pub changes: Vec<&'a Change>,
}

impl<'a> Thing<'a> {
    pub fn change(&self) -> &'a Change {
        self.changes[0]
    }

    /// Whether both builds show it.
    pub fn is_known(&self) -> bool {
        self.change().how != ChangeKind::Unknown
    }

    pub fn is_of(&self, kind: Kind) -> bool {
        self.changes.iter().any(|change| change.kind == kind)
    }
}

impl Change {
    /// The least of a thing's changes stands for it, as a program does for its libraries.
    pub fn rank_in_thing(&self) -> impl Ord + use<> {
        let name = (self.name.starts_with("lib"), self.name.len());
        (self.precedence(), self.role == Role::Throwaway, !self.is_main(), name)
    }

    /// Orders the changes to one thing: what can be pinned comes before its banner.
    pub fn precedence(&self) -> impl Ord + use<> {
        let kind = self.kind;
        let leads = match self.thing {
            Identity::Runtime(_) => kind.fills_environment,
            Identity::Named(_) => kind.fills_environment || kind.is_sought,
            _ => kind.is_key,
        };
        // A package that another installer brought is pinned through that one.
        let is_second_hand = self.new.present().is_some_and(|fact| kind.rules.is_optional(fact));
        let among_leaders = leads.then_some((kind.is_sought, is_second_hand, kind));
        (self.how == ChangeKind::Unknown, !leads, among_leaders, kind != Kind::TOOL)
    }
}
