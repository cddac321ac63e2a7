//! conda's packages as a kind of fact.

use std::cmp::Ordering;

use crate::ecosystem::native::names;
use crate::model::{Change, Definition, Identity, Kind, Nature, Remedy, Rules, version};

pub const CONDA_PACKAGE: Kind = Kind(&Definition {
    name: "conda-package",
    title: "conda packages",
    noun: "conda package",
    order: 60,
    nature: Nature::Package,
    fills_environment: true,
    listing_command: Some("`conda list`"),
    rules: &Packages,
    ..Definition::PLAIN
});

struct Packages;

impl Rules for Packages {
    fn order(&self, old: &str, new: &str) -> Option<Ordering> {
        version::by_scheme::<rattler_conda_version::Version>(old, new)
    }

    /// An `environment.yml` may give `3.11.*`.
    fn covers(&self, value: &str, version: &str) -> bool {
        value.strip_suffix('*').is_some_and(|start| format!("{version}.").starts_with(start))
    }

    /// With one `=`, conda would take `1.26.4` for `1.26`.
    fn undo(&self, change: &Change) -> Option<Remedy> {
        let requirement = format!("{}=={}", change.name, change.old.text()?);
        Some(Remedy::Pin { installer: Some("conda"), requirement })
    }
}

pub(super) fn identify(change: &Change, _: &[Change]) -> Option<Identity> {
    let name = &change.name;
    let identify = if name.starts_with("lib") { names::of_library } else { names::of_program };
    (change.kind == CONDA_PACKAGE).then(|| identify(name))
}
