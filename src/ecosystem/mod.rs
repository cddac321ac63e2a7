//! What builddrift knows of each way to install and build, one folder each.
//!
//! An [`Ecosystem`] fills in what the engines ask for, and [`ALL`] is the one list of them. `cli`
//! hands each engine its part through the functions below, so no engine imports this module.

pub mod cargo;
pub mod conda;
pub mod native;
pub mod python;
pub mod system;

use std::borrow::Cow;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de::Error};

use crate::model::{Kind, Snapshot};
use crate::{bisect, diff, explain, extract, lockfile, survey};

/// Where two could claim one line, file or name, the earlier does.
const ALL: &[Ecosystem] =
    &[cargo::ECOSYSTEM, python::ECOSYSTEM, conda::ECOSYSTEM, system::ECOSYSTEM, native::ECOSYSTEM];

pub struct Ecosystem {
    kinds: &'static [Kind],
    reading: &'static extract::Reading,
    plan_trials: Option<(Layer, PlanTrials)>,
    locks: &'static lockfile::Support,
    identify: diff::Identify,
    evidence: Option<&'static dyn explain::Expert>,
    capture: Option<survey::Look>,
}

/// Adds to an experiment what an ecosystem can rebuild of the old build and the new.
type PlanTrials = fn(&RebuildArgs, [&Snapshot; 2], &mut bisect::Setup) -> anyhow::Result<()>;

/// The order in which a trial's environment is built.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Base,
    Packages,
    Settings,
}

// Each ecosystem's options of `bisect`. As a doc comment, this would be the command's help.
#[derive(Clone, clap::Args)]
pub struct RebuildArgs {
    #[command(flatten)]
    python: python::rebuild::Settings,
    #[command(flatten)]
    conda: conda::rebuild::Settings,
}

impl RebuildArgs {
    /// For trials of a build that has just run in the current folder.
    pub fn like(build: &Snapshot) -> RebuildArgs {
        let conda = conda::rebuild::Settings::default();
        RebuildArgs { python: python::rebuild::Settings::like(build), conda }
    }

    pub fn index_url(&self) -> Option<&str> {
        self.python.index_url.as_deref()
    }

    pub fn installs_project(&self) -> bool {
        self.python.project.is_some()
    }

    pub fn online(mut self, index: python::index::Index) -> RebuildArgs {
        self.python.index = Some(index);
        self
    }

    /// Where conda's packages cannot be had here, those on top of them may still hold the cause.
    pub fn after(&self, refusal: &bisect::Refusal, plan: &bisect::Plan) -> Option<RebuildArgs> {
        let has_others = plan.candidates.iter().any(|it| it.change.kind != conda::CONDA_PACKAGE);
        let conda = self.conda.after(refusal).filter(|_| has_others)?;
        Some(RebuildArgs { conda, ..self.clone() })
    }
}

/// Every kind of fact, in the order of reports.
pub fn kinds() -> Vec<Kind> {
    let mut kinds = vec![Kind::TOOL, Kind::VARIABLE, Kind::PLATFORM];
    kinds.extend(ALL.iter().flat_map(|ecosystem| ecosystem.kinds));
    kinds.sort();
    kinds
}

pub fn reading() -> &'static extract::Setup {
    static SETUP: LazyLock<extract::Setup> =
        LazyLock::new(|| extract::Setup::new(kinds(), ALL.iter().map(|it| it.reading).collect()));
    &SETUP
}

pub fn formats() -> &'static lockfile::Formats {
    static FORMATS: LazyLock<lockfile::Formats> =
        LazyLock::new(|| lockfile::Formats::new(kinds(), ALL.iter().map(|it| it.locks).collect()));
    &FORMATS
}

pub fn plan_trials(args: &RebuildArgs, builds: [&Snapshot; 2]) -> anyhow::Result<bisect::Setup> {
    let mut layers: Vec<_> = ALL.iter().filter_map(|ecosystem| ecosystem.plan_trials).collect();
    layers.sort_by_key(|(layer, _)| *layer);
    let mut setup = bisect::Setup::default();
    layers.iter().try_for_each(|(_, plan)| plan(args, builds, &mut setup))?;
    Ok(setup)
}

pub fn naming() -> diff::Naming {
    diff::Naming(ALL.iter().map(|ecosystem| ecosystem.identify).collect())
}

pub fn looks() -> Vec<survey::Look> {
    ALL.iter().filter_map(|ecosystem| ecosystem.capture).collect()
}

pub fn experts() -> explain::Experts {
    ALL.iter().filter_map(|ecosystem| ecosystem.evidence).collect()
}

// Only the list knows the names of all kinds.
impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Kind, D::Error> {
        static NAMES: LazyLock<Vec<&str>> =
            LazyLock::new(|| kinds().iter().map(|kind| kind.name).collect());
        let name = String::deserialize(deserializer)?;
        let kind = kinds().into_iter().find(|kind| kind.name == name);
        kind.ok_or_else(|| D::Error::unknown_variant(&name, &NAMES))
    }
}

impl JsonSchema for Kind {
    fn schema_name() -> Cow<'static, str> {
        "Kind".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let description = "A kind of fact. Reports list kinds in this order.";
        json_schema!({ "description": description, "type": "string", "enum": kinds() })
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering;

    use super::*;
    use crate::model::version::{Bump, bump, compare};

    #[test]
    fn no_two_kinds_share_a_place() {
        assert!(kinds().windows(2).all(|pair| pair[0] < pair[1]), "{:?}", kinds());
    }

    #[test]
    fn each_kind_has_its_own_order() {
        for (kind, older, newer) in [
            (python::PYTHON_PACKAGE, "1.0.0rc2", "1.0.0"),
            (python::PYTHON_PACKAGE, "2024.6", "1!0.3.0"),
            (system::SYSTEM_PACKAGE, "1.0~rc1-1", "1.0-1"),
            (system::SYSTEM_PACKAGE, "9.0-1", "1:1.0-1"),
            (conda::CONDA_PACKAGE, "1.1.1w", "1.1.1"),
            (Kind::TOOL, "3.9", "3.28.1"),
            (Kind::TOOL, "4.0.0-rc1", "4.0.0"),
            (Kind::TOOL, "21.1.0", "22.0.0git"),
            (native::COMPILER, "GNU 9.4.0", "GNU 12.2.0"),
        ] {
            assert_eq!(compare(kind, older, newer), Some(Ordering::Less), "{older} < {newer}");
        }
    }

    #[test]
    fn different_compilers_and_options_have_no_order() {
        assert_eq!(compare(native::COMPILER, "GNU 12.2.0", "Clang 14.0.0"), None);
        assert_eq!(compare(native::CMAKE_OPTION, "17", "20"), None);
    }

    #[test]
    fn the_first_number_that_moves_sizes_the_step() {
        let size = |old, new| bump(python::PYTHON_PACKAGE, old, new);
        assert_eq!(size("7.3.7", "8.0"), Some(Bump::Major));
        assert_eq!(size("0.16", "0.18"), Some(Bump::Minor));
        assert_eq!(size("2", "2.0.1"), Some(Bump::Patch));
        assert_eq!(size("1.0", "1!1.0"), Some(Bump::Major));
    }
}
