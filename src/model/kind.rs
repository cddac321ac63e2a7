//! The kinds of fact. The model has three, and each ecosystem defines its own.

use std::cmp::Ordering;

use super::{Answer, Change, Fact, Package, Remedy, Section, Snapshot, Value, version};
use crate::text::shell::quoted;

/// A kind of fact. Kinds sort in the order in which reports list them.
#[derive(Clone, Copy)]
pub struct Kind(pub &'static Definition);

/// All that the engines and reports know of a kind. Start from [`Definition::PLAIN`].
pub struct Definition {
    /// The name in JSON, locks and policy rules.
    pub name: &'static str,
    /// The heading in reports.
    pub title: &'static str,
    /// One fact of this kind, in a sentence.
    pub noun: &'static str,
    /// Its place in reports, which no other kind has.
    pub order: u8,
    pub nature: Nature,
    pub unnamed_scope: UnnamedScope,
    /// Every fact of it is a key tool.
    pub is_key: bool,
    /// Most rows are of this kind, so reports do not spell it out.
    pub is_usual: bool,
    /// The build looks for it, so it is `found` or `not found`.
    pub is_sought: bool,
    /// The CI host moves it by itself, so that a change only warns.
    pub is_the_hosts: bool,
    /// Its names and values may hold a machine's folders.
    pub holds_paths: bool,
    /// Its packages make up the environment that a build runs in, and supply its programs.
    pub fills_environment: bool,
    /// Downgrades and findings are about its packages.
    pub has_findings: bool,
    /// What an environment is given without a word, so that silence about these is not absence.
    pub seeds: &'static [&'static str],
    /// The tool whose version [`Section::runtime`] holds.
    pub runtime: Option<&'static str>,
    /// The command that lists all of them, worded to follow "run".
    pub listing_command: Option<&'static str>,
    pub rules: &'static dyn Rules,
}

/// How facts of a kind come to be in a build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    /// An installer put it there.
    Package,
    /// The build was told so.
    Setting,
    /// Code was built for it.
    Target,
    /// The build came upon it, and states its version.
    Versioned,
    /// A detail of the machine, which has no order.
    Detail,
    /// A result that follows from other facts, and so causes nothing.
    Effect,
}

/// When a log fails to name a scope, so that equal names do not settle which two to compare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnnamedScope {
    Never,
    /// An environment whose folder is never shown takes the machine's name.
    TakesTheMachines,
    /// A build with only one does not name it.
    IfAlone,
}

/// How the names and values of a kind behave.
pub trait Rules: Sync {
    /// The one spelling of a name.
    fn normalise(&self, name: &str) -> String {
        name.to_owned()
    }

    /// A name, with its kind where the name alone does not show it.
    fn label(&self, name: &str) -> String {
        name.to_owned()
    }

    /// The versions within two values, unless they are not two versions of one thing.
    fn versions<'a>(&self, old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
        Some((old, new))
    }

    fn order(&self, old: &str, new: &str) -> Option<Ordering> {
        Some(version::by_segments(old, new))
    }

    /// Whether `value` is a range that holds `version`.
    fn covers(&self, _value: &str, _version: &str) -> bool {
        false
    }

    /// Whether two values under a name say the same, in another spelling or order.
    fn is_respelt(&self, _name: &str, _old: &str, _new: &str) -> bool {
        false
    }

    /// A few words on each of two packages, if they are builds of different sorts.
    fn builds(&self, _old: &Package, _new: &Package) -> Option<[String; 2]> {
        None
    }

    /// Whether `whole` lists several things that were all there, and `part` only some of them.
    fn is_part_of(&self, _part: &str, _whole: &str) -> bool {
        false
    }

    /// Whether a build that shows `part` might have shown `whole`, had the log had no gap.
    fn may_grow_into(&self, _part: &Value, _whole: &Value) -> bool {
        false
    }

    /// Whether a requirement's specifier rules a version out.
    fn excludes(&self, _specifier: &str, _version: &str) -> bool {
        false
    }

    /// What a value says of who made it or what for. Another make is no small step.
    fn make(&self, _value: &str) -> Option<String> {
        None
    }

    /// The part of a value that a policy's range is held against.
    fn number<'a>(&self, value: &'a str) -> Option<&'a str> {
        version::leading_numbers(value)
    }

    /// Whether it is no change that another input lacks this fact.
    fn is_optional(&self, _fact: &Fact) -> bool {
        false
    }

    /// Whether a setting is no more than a list of facts of this kind.
    fn is_listed_in(&self, _setting: &Change) -> bool {
        false
    }

    /// Whether a change comes with every run or commit of `build`, and so is never drift.
    fn is_noise(&self, _change: &Change, _build: &Snapshot) -> bool {
        false
    }

    /// Whether a section has what a policy requires under this name.
    fn meets(&self, section: &Section, wanted: &str) -> Answer {
        Answer::of_switch(section, wanted)
    }

    /// How to ask for an earlier release than this, when the one that worked is not known.
    fn hold_back(&self, _name: &str, _version: &str) -> Option<Remedy> {
        None
    }

    /// How to undo a change, where there is a better way than [`Remedy::in_words`].
    fn undo(&self, _change: &Change) -> Option<Remedy> {
        None
    }
}

struct Plain;

impl Rules for Plain {}

struct Variables;

impl Rules for Variables {
    fn is_respelt(&self, _: &str, old: &str, new: &str) -> bool {
        old.split_whitespace().eq(new.split_whitespace())
    }

    fn undo(&self, change: &Change) -> Option<Remedy> {
        let name = quoted(&change.name);
        Some(Remedy::Restore(match change.old.text() {
            Some(old) => format!("set {name}={}", quoted(old)),
            None => format!("unset {name}"),
        }))
    }
}

impl Definition {
    pub const PLAIN: Definition = Definition {
        name: "",
        title: "",
        noun: "",
        order: 0,
        nature: Nature::Versioned,
        unnamed_scope: UnnamedScope::Never,
        is_key: false,
        is_usual: false,
        is_sought: false,
        is_the_hosts: false,
        holds_paths: false,
        fills_environment: false,
        has_findings: false,
        seeds: &[],
        runtime: None,
        listing_command: None,
        rules: &Plain,
    };
}

impl Kind {
    /// A program's version, as its banner gives it.
    pub const TOOL: Kind = Kind(&Definition {
        name: "tool",
        title: "Tools",
        noun: "tool",
        order: 0,
        is_the_hosts: true,
        ..Definition::PLAIN
    });

    /// One of the few variables of the environment that a capture takes.
    pub const VARIABLE: Kind = Kind(&Definition {
        name: "build-variable",
        title: "Build variables",
        noun: "build variable",
        order: 37,
        nature: Nature::Setting,
        is_the_hosts: true,
        holds_paths: true,
        rules: &Variables,
        ..Definition::PLAIN
    });

    pub const PLATFORM: Kind = Kind(&Definition {
        name: "platform",
        title: "Platform",
        noun: "platform detail",
        order: u8::MAX,
        nature: Nature::Detail,
        is_the_hosts: true,
        ..Definition::PLAIN
    });

    pub fn is_package(self) -> bool {
        self.nature == Nature::Package
    }

    /// Whether a build installs or configures these, rather than coming upon them.
    pub fn is_chosen(self) -> bool {
        matches!(self.nature, Nature::Package | Nature::Setting | Nature::Target)
    }

    /// Whether a program's version can be looked up among these.
    pub fn supplies_programs(self) -> bool {
        self == Kind::TOOL || self.fills_environment
    }
}

impl std::ops::Deref for Kind {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        self.0
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Kind) -> bool {
        self.order == other.order
    }
}

impl Eq for Kind {}

impl std::hash::Hash for Kind {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.order.hash(state);
    }
}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Kind) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Kind {
    fn cmp(&self, other: &Kind) -> Ordering {
        self.order.cmp(&other.order)
    }
}

impl serde::Serialize for Kind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name)
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name)
    }
}
