//! A requirement that keeps a cause away.

use std::cmp::Ordering;

use crate::bisect::FirstBad;
use crate::model::Kind;
use crate::text::{clip, pattern};

const LONGEST_COMMENT: usize = 160;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Constraint {
    pub kind: Kind,
    pub name: String,
    pub bound: Bound,
    /// A version within the bound with which the command passed.
    pub works: String,
    /// Whether it binds the environments in which packages are built.
    pub is_for_builds: bool,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Bound {
    Below(String),
    Above(String),
    /// An upgrade.
    From(String),
    Exactly(String),
    /// It only has to be installed.
    Any,
}

impl Constraint {
    pub(super) fn with(self, bound: fn(String) -> Bound, version: &str) -> Constraint {
        Constraint { bound: bound(version.to_owned()), works: version.to_owned(), ..self }
    }

    /// Stops short of every release that may be bad.
    pub(super) fn short_of(self, turn: &FirstBad) -> Constraint {
        let edge = turn.edge();
        let bound = match turn.is_upgrade {
            true => Bound::Below(pattern!(r"(?:\.0)+$").replace(edge, "").into_owned()),
            false => Bound::Above(edge.to_owned()),
        };
        Constraint { bound, works: turn.last_good.version.clone(), ..self }
    }

    pub(super) fn replaces(&self, other: &Constraint) -> bool {
        (self.kind, &self.name, self.is_for_builds)
            == (other.kind, &other.name, other.is_for_builds)
    }

    pub(super) fn is_below(&self, other: &Constraint) -> bool {
        let order = self.kind.rules.order(&self.works, &other.works);
        matches!(self.bound, Bound::Below(_)) && order.is_some_and(Ordering::is_lt)
    }

    /// The clauses of a requirement that has this bound too. Those go that the bound makes idle,
    /// and those that would leave no working version.
    pub fn merged(&self, specifier: &str, admits: impl Fn(&str, &str) -> bool) -> String {
        let is_idle = |clause: &str| match self.bound {
            Bound::Below(_) => clause.starts_with('<'),
            Bound::Above(_) | Bound::From(_) => clause.starts_with('>'),
            Bound::Exactly(_) => true,
            Bound::Any => false,
        };
        let clauses = specifier.split(',').map(str::trim).filter(|it| !it.is_empty());
        let mut clauses: Vec<&str> =
            clauses.filter(|it| !is_idle(it) && admits(it, &self.works)).collect();
        let own = self.bound.to_string();
        let at = if own.starts_with('>') { 0 } else { clauses.len() };
        clauses.splice(at..at, Some(own.as_str()).filter(|own| !own.is_empty()));
        clauses.join(if specifier.contains(", ") { ", " } else { "," })
    }

    /// The reason, as a comment that no reader of a file takes for more: pip joins lines at a
    /// backslash, and reads `coding:` as the file's encoding.
    pub fn comment(&self) -> String {
        let reason = pattern!(r" \((?:<scratch>|/)[^)]*\)?").replace_all(&self.reason, "");
        let reason = pattern!(" ?_{4,}").replace_all(&reason, "");
        let reason = pattern!("coding([:=])").replace_all(&reason, "coding $1");
        let reason = clip(&reason, LONGEST_COMMENT).replace('…', "...").replace('→', "to");
        let reason = pattern!(r"[^ -\[\]-~]+").replace_all(&reason, " ");
        format!("# {}", reason.trim_end())
    }
}

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Bound::Below(version) => write!(f, "<{version}"),
            Bound::Above(version) => write!(f, ">{version}"),
            Bound::From(version) => write!(f, ">={version}"),
            Bound::Exactly(version) => write!(f, "=={version}"),
            Bound::Any => Ok(()),
        }
    }
}

impl std::fmt::Display for Constraint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.name, self.bound)
    }
}
