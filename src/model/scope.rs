//! The environments within one build.

/// The name of one environment of a build, the same in its next run: `test (3.12) / .tox/py312`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope(String);

/// Where a line of a log was printed.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The CI job, in a log that holds several.
    pub job: Option<String>,
    /// The stage of a container build.
    pub stage: Option<String>,
    /// The CMake subproject, where the framing names it.
    pub subproject: Option<String>,
}

const SEPARATOR: &str = " / ";
const DEFAULT: &str = "default";

impl Default for Scope {
    fn default() -> Self {
        Scope(DEFAULT.to_owned())
    }
}

impl Scope {
    pub fn named(name: impl Into<String>) -> Self {
        Scope(name.into())
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    /// The scope of an environment inside this one.
    pub fn child(&self, name: &str) -> Scope {
        if self.0 == DEFAULT {
            Scope(name.to_owned())
        } else {
            Scope(format!("{}{SEPARATOR}{name}", self.0))
        }
    }

    /// Whether this is `other`, or inside it.
    pub fn is_within(&self, other: &Scope) -> bool {
        let rest = self.0.strip_prefix(&other.0);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATOR))
            || (other.0 == DEFAULT && self.is_top_level())
    }

    /// The scope that `inner`, named as seen from inside this one, has from outside.
    pub fn join(&self, inner: &Scope) -> Scope {
        if inner.0 == DEFAULT { self.clone() } else { self.child(&inner.0) }
    }

    /// Its name, and those of the scopes around it, innermost first.
    pub fn lineage(&self) -> impl Iterator<Item = &str> {
        let outer = self.0.rmatch_indices(SEPARATOR).map(|(end, _)| &self.0[..end]);
        std::iter::once(self.name()).chain(outer)
    }

    /// This scope's name as seen from inside `outer`, if it is there.
    pub fn relative_to(&self, outer: &Scope) -> Option<Scope> {
        match self.0.strip_prefix(&outer.0)? {
            "" => Some(Scope::default()),
            rest => rest.strip_prefix(SEPARATOR).map(Scope::named),
        }
    }

    pub fn is_top_level(&self) -> bool {
        !self.0.contains(SEPARATOR)
    }

    /// The last part of the name: the environment without its job or stage.
    pub fn leaf(&self) -> &str {
        self.0.rsplit(SEPARATOR).next().unwrap_or(&self.0)
    }
}

impl Place {
    /// The scope of the machine that ran here: its job and stage.
    pub fn machine(&self) -> Scope {
        [&self.job, &self.stage]
            .into_iter()
            .flatten()
            .fold(Scope::default(), |scope, part| scope.child(part))
    }
}

impl std::fmt::Display for Scope {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0)
    }
}
