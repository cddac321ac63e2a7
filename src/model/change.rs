//! One difference between two builds.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::Serialize;

use super::version::{self, Bump};
use super::{
    Coverage, Fact, Gap, Identity, Kind, Location, Nature, PackageSource, Role, Scope, Section,
    Value, Variants,
};

/// One name whose fact differs, in every scope that shares the difference.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub kind: Kind,
    pub name: String,
    pub how: ChangeKind,
    pub old: Side,
    pub new: Side,
    /// Never empty. The two sides' lines are those of the first.
    pub scopes: Vec<Scope>,
    /// The most prominent role among `scopes`.
    pub role: Role,
    /// What it is a change to. `diff` decides which facts are one thing.
    pub thing: Identity,
    /// Whether it is a banner that only says what a package of the same thing says.
    pub repeats_package: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Upgraded,
    Downgraded,
    Changed,
    Added,
    Removed,
    /// One of the builds does not show it.
    Unknown,
}

/// What one build says of a name.
#[derive(Debug, Clone, PartialEq)]
pub enum Side {
    /// Its value, or that it is absent.
    Known(Fact),
    /// Nothing, with the reason where the log gives one.
    Unknown(Option<Gap>),
}

impl Change {
    /// How telling it is, for a list that cannot show every change.
    pub fn weight(&self) -> u8 {
        match (self.how, self.bump()) {
            (ChangeKind::Unknown, _) => 0,
            (ChangeKind::Downgraded | ChangeKind::Removed, _) | (_, Some(Bump::Major)) => 3,
            (_, Some(Bump::Minor) | None) => 2,
            _ => 1,
        }
    }

    /// `None` when the two sides agree.
    pub fn new(section: &Section, name: &str, old: Side, new: Side) -> Option<Change> {
        let kind = section.kind;
        let how = ChangeKind::of_sides(kind, name, &old, &new)?;
        Some(Change {
            kind,
            name: name.to_owned(),
            how,
            old,
            new,
            scopes: vec![section.scope.clone()],
            role: section.role,
            thing: Identity::Other(kind, name.to_owned()),
            repeats_package: false,
        })
    }

    /// A change in the main scope, for a fact that no section holds.
    pub fn of_machine(kind: Kind, name: &str, old: Side, new: Side) -> Option<Change> {
        let section = Section::new(kind, Scope::default(), Role::Main, Coverage::Partial);
        Change::new(&section, name, old, new)
    }

    pub fn absorb(&mut self, same: Change) {
        if self.role == Role::Throwaway {
            self.role = same.role;
        }
        self.scopes.extend(same.scopes);
    }

    /// Whether the new build does without a target, a library that it looks for, or what a check found.
    pub fn is_loss(&self) -> bool {
        match self.kind.nature {
            Nature::Effect => matches!(
                (self.old.text(), self.new.text()),
                (Some("true"), Some("false")) | (Some("on"), Some("off"))
            ),
            nature => {
                self.how == ChangeKind::Removed && (nature == Nature::Target || self.kind.is_sought)
            }
        }
    }

    pub fn is_main(&self) -> bool {
        self.role == Role::Main
    }

    /// The scope to name in reports: none for the main one.
    pub fn scope(&self) -> Option<&Scope> {
        if self.is_main() { None } else { self.scopes.first() }
    }

    pub fn label(&self) -> String {
        self.kind.rules.label(&self.name)
    }

    pub fn bump(&self) -> Option<Bump> {
        let (old, new) = self.old.text().zip(self.new.text())?;
        if version::compare(self.kind, old, new)?.is_eq() && self.variants().is_some() {
            return None;
        }
        version::bump(self.kind, old, new)
    }

    /// How the two packages differ besides their versions.
    pub fn variants(&self) -> Option<Variants> {
        Variants::between(self.kind, self.old.present()?, self.new.present()?)
    }

    /// A dependency that now comes from a folder is still no part of the project.
    pub fn is_own_package(&self) -> bool {
        let is_project = |side: &Side| {
            side.present().is_some_and(|fact| fact.package.source == PackageSource::Project)
        };
        let was_fetched = |Fact { value, at, package }: &Fact| {
            let is_dependency = match package.source {
                PackageSource::Index => {
                    package.is_index_shown || at.is_none() || !package.required_by.is_empty()
                }
                PackageSource::Url(_) | PackageSource::Commit(_) => true,
                PackageSource::Project | PackageSource::Local => false,
            };
            is_dependency && !value.alternatives().is_empty()
        };
        is_project(&self.old)
            || (is_project(&self.new) && !self.old.present().is_some_and(was_fetched))
    }

    /// `0.16 → 0.18`, `added 2.1` or `removed, was 1.0`.
    pub fn transition(&self) -> String {
        let shown = |side: &Side| side.value()?.shown();
        match (self.how, shown(&self.old), shown(&self.new)) {
            (ChangeKind::Added, _, Some(new)) => format!("added {new}"),
            (ChangeKind::Added, _, None) => "added".to_owned(),
            (ChangeKind::Removed, old, _) => {
                let gone = if self.kind.is_sought { "not found" } else { "removed" };
                old.map_or_else(|| gone.to_owned(), |old| format!("{gone}, was {old}"))
            }
            (_, old, new) => {
                let or_else = |text: Option<String>, side: &Side| {
                    text.unwrap_or_else(|| {
                        if side.present().is_some() { "present" } else { "not shown" }.to_owned()
                    })
                };
                let has_values = old.is_some() || new.is_some();
                let (old, new) = (or_else(old, &self.old), or_else(new, &self.new));
                match (self.variants(), self.how) {
                    (Some(Variants::Makes([was, is])), _) if !has_values => format!("{was} → {is}"),
                    (Some(Variants::Makes([was, is])), _)
                    | (Some(Variants::Revisions([was, is])), ChangeKind::Changed) => {
                        format!("{old} ({was}) → {new} ({is})")
                    }
                    _ => format!("{old} → {new}"),
                }
            }
        }
    }
}

impl ChangeKind {
    /// `None` where two sides agree in their values, and in all else that both show of a package.
    pub fn of_sides(kind: Kind, name: &str, old: &Side, new: &Side) -> Option<ChangeKind> {
        let by_value = ChangeKind::between(kind, old.value(), new.value());
        let Some((before, after)) = old.present().zip(new.present()) else { return by_value };
        let texts = old.text().zip(new.text());
        let [old_commit, new_commit] = [before, after].map(|it| it.package.source.commit());
        match by_value {
            _ if texts.is_some_and(|(old, new)| kind.rules.is_respelt(name, old, new)) => None,
            None | Some(ChangeKind::Unknown)
                if Variants::between(kind, before, after).is_some() =>
            {
                Some(ChangeKind::Changed)
            }
            // One commit has one version, which a requirement does not state.
            Some(ChangeKind::Unknown) if old_commit.and(new_commit).is_some() => None,
            None if old_commit.is_some()
                && new_commit.is_none()
                && after.package.source != PackageSource::Project =>
            {
                Some(ChangeKind::Unknown)
            }
            _ => by_value,
        }
    }

    /// `None` where the values agree. A value that is `None` is unknown.
    pub fn between(kind: Kind, old: Option<&Value>, new: Option<&Value>) -> Option<ChangeKind> {
        match (old, new) {
            (None | Some(Value::Absent), None | Some(Value::Absent))
            | (Some(Value::Present), Some(Value::Present)) => None,
            (None, _) | (_, None) => Some(ChangeKind::Unknown),
            (Some(Value::Absent), _) => Some(ChangeKind::Added),
            (_, Some(Value::Absent)) => Some(ChangeKind::Removed),
            (Some(Value::Present), _) | (_, Some(Value::Present)) => Some(ChangeKind::Unknown),
            (Some(old), Some(new)) => {
                let agree = |a: &String, b: &String| {
                    a == b
                        || kind.rules.covers(a, b)
                        || kind.rules.covers(b, a)
                        || (kind.is_package()
                            && version::compare(kind, a, b) == Some(Ordering::Equal))
                };
                if old.alternatives().iter().any(|a| new.alternatives().iter().any(|b| agree(a, b)))
                {
                    return None;
                }
                Some(
                    match old
                        .text()
                        .zip(new.text())
                        .and_then(|(old, new)| version::compare(kind, old, new))
                    {
                        Some(Ordering::Less) => ChangeKind::Upgraded,
                        Some(Ordering::Greater) => ChangeKind::Downgraded,
                        _ => ChangeKind::Changed,
                    },
                )
            }
        }
    }
}

impl Side {
    pub fn fact(&self) -> Option<&Fact> {
        match self {
            Side::Known(fact) => Some(fact),
            Side::Unknown(_) => None,
        }
    }

    /// The fact, unless it is unknown or absent.
    pub fn present(&self) -> Option<&Fact> {
        self.fact().filter(|fact| fact.is_present())
    }

    pub fn value(&self) -> Option<&Value> {
        self.fact().map(|fact| &fact.value)
    }

    /// The value, when there is exactly one.
    pub fn text(&self) -> Option<&str> {
        self.value()?.text()
    }

    /// The value as reports give it.
    pub fn stated(&self) -> Option<String> {
        self.value()?.stated()
    }

    pub fn at(&self) -> Option<Location> {
        self.fact()?.at
    }
}
