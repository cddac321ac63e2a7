//! One thing that is known about a build.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Location;

/// What is known under one name. Its kind, scope and name are those of its place in a section.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Fact {
    pub value: Value,
    /// The line that states it. Locks and environment folders have none.
    pub at: Option<Location>,
    pub package: Package,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// Known not to be there: uninstalled, or looked for and not found.
    Absent,
    /// There, with no value stated: a GPU target, or a package whose version the log omits.
    Present,
    Is(String),
    /// One of several versions, as in a lock for many platforms.
    OneOf(Vec<String>),
}

/// What is known of a package, compiler or target besides its value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Package {
    pub source: PackageSource,
    /// Whether the input shows that an index gave it. A listing, for one, does not say.
    pub is_index_shown: bool,
    pub required_by: Vec<Requirement>,
    /// Whether those are only what other packages declare. A file or a lock may have pinned it unseen.
    pub lacks_requests: bool,
    /// conda's build string.
    pub build: Option<String>,
    /// conda's channel.
    pub channel: Option<String>,
    /// The path at which the build found it.
    pub origin: Option<String>,
    pub code: Option<TargetCode>,
}

/// What a build holds for a GPU target. Of two statements, the greater holds.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum TargetCode {
    /// PTX alone, which the driver must compile before it runs.
    Ptx,
    /// Machine code, with PTX or without.
    Machine,
}

impl TargetCode {
    pub fn words(self) -> &'static str {
        match self {
            TargetCode::Ptx => "PTX only",
            TargetCode::Machine => "machine code",
        }
    }
}

/// Where a package came from, which decides whether `name==version` would fetch the same thing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum PackageSource {
    #[default]
    Index,
    /// The project under test. Its version is never drift.
    Project,
    /// Another folder, wheel or archive on that machine, editable or not.
    Local,
    /// A repository or an archive's address, as a requirement spells it: `git+https://…@commit`.
    Url(String),
    /// A commit of a repository that is on that machine, or that the input does not name.
    Commit(String),
}

/// One demand for a package.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Requirement {
    pub by: Requirer,
    /// Such as `>=2,<3`. Empty when any version would do, or when the log does not say.
    pub specifier: String,
    pub at: Option<Location>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Requirer {
    CommandLine,
    /// A requirements file, by its path.
    File(String),
    /// The installer's own lockfile, which pins everything.
    Lockfile,
    /// Another package, by its normalised name.
    Package(String),
    /// pip 20.3 to 23.0 do not say who asked for a package.
    Unstated,
}

impl Fact {
    pub fn new(value: Value, at: Option<Location>) -> Self {
        Fact { value, at, package: Package::default() }
    }

    pub fn found_at(mut self, origin: Option<String>) -> Self {
        self.package.origin = origin;
        self
    }

    /// About how many bytes it takes under `name`.
    pub fn size(&self, name: &str) -> usize {
        name.len()
            + self.value.text().map_or(0, str::len)
            + self.package.origin.as_ref().map_or(0, String::len)
    }

    pub fn is_present(&self) -> bool {
        self.value != Value::Absent
    }

    /// Whether a requirement asked for exactly one version, or `None` if the log does not say.
    pub fn is_pinned(&self) -> Option<bool> {
        let requirements = &self.package.required_by;
        let is_pinned = requirements.iter().any(Requirement::is_pin);
        (is_pinned || !(requirements.is_empty() || self.package.lacks_requests))
            .then_some(is_pinned)
    }
}

impl Package {
    /// The source, as an input that tells an index from other sources states it.
    pub fn set_source(&mut self, source: PackageSource) {
        (self.is_index_shown, self.source) = (source == PackageSource::Index, source);
    }
}

impl Value {
    pub fn is(text: impl Into<String>) -> Self {
        Value::Is(text.into())
    }

    /// The value, when there is exactly one.
    pub fn text(&self) -> Option<&str> {
        match self {
            Value::Is(text) => Some(text),
            _ => None,
        }
    }

    /// Every value that this allows.
    pub fn alternatives(&self) -> &[String] {
        match self {
            Value::Absent | Value::Present => &[],
            Value::Is(text) => std::slice::from_ref(text),
            Value::OneOf(texts) => texts,
        }
    }

    /// The same as [`Self::stated`], but an empty value can be seen.
    pub fn shown(&self) -> Option<String> {
        self.stated().map(|text| if text.is_empty() { "\"\"".to_owned() } else { text })
    }

    /// The value as reports give it, or `None` where there is none.
    pub fn stated(&self) -> Option<String> {
        Some(self.alternatives()).filter(|texts| !texts.is_empty()).map(|texts| texts.join(" or "))
    }
}

impl Requirement {
    /// `docutils<0.18 from sphinx`, for the package `name`.
    pub fn phrase(&self, name: &str) -> String {
        match &self.by {
            Requirer::Unstated => format!("{name}{}", self.specifier),
            by => format!("{name}{} from {by}", self.specifier),
        }
    }

    pub fn is_pin(&self) -> bool {
        self.by == Requirer::Lockfile
            || self
                .specifier
                .split(',')
                .any(|clause| clause.starts_with("==") && !clause.ends_with('*'))
    }
}

impl std::fmt::Display for Requirer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Requirer::CommandLine => "the command line",
            Requirer::Unstated => "a requirement that the log does not trace",
            Requirer::Lockfile => "the project's lockfile",
            Requirer::File(name) | Requirer::Package(name) => name,
        })
    }
}
