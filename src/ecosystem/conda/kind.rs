//! conda's packages as a kind of fact.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use rattler_conda_version::{ParseStrictness, VersionSpec};

use super::channel;
use crate::ecosystem::native::names;
use crate::model::{Change, Definition, Identity, Kind, Nature, Package, Remedy, Rules, version};
use crate::text::pattern;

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

    /// An `environment.yml` may give `3.11.*` or `>=1.2,<2`.
    fn covers(&self, value: &str, version: &str) -> bool {
        if !is_range(value) {
            return value.strip_suffix('*').is_some_and(|it| format!("{version}.").starts_with(it));
        }
        let range = VersionSpec::from_str(value, ParseStrictness::Lenient).ok();
        range.zip(version.parse().ok()).is_some_and(|(range, version)| range.matches(&version))
    }

    fn builds(&self, old: &Package, new: &Package) -> Option<[String; 2]> {
        let channels = old.channel.as_deref().zip(new.channel.as_deref());
        let channels = channels.filter(|(old, new)| !channel::is_same(old, new));
        let builds = old.build.as_deref().zip(new.build.as_deref());
        let builds = builds.filter(|(old, new)| !is_same_variant(old, new));
        match (channels, builds) {
            (Some(channels), Some(builds)) => Some(
                [(channels.0, builds.0), (channels.1, builds.1)].map(|(a, b)| format!("{a}, {b}")),
            ),
            _ => channels.or(builds).map(|(old, new)| [old, new].map(str::to_owned)),
        }
    }

    /// With one `=` and no build, conda would take `1.26.4` for `1.26`.
    fn undo(&self, change: &Change) -> Option<Remedy> {
        let (name, old) = (&change.name, change.old.present()?);
        let version = old.value.text()?;
        let is_variant = change.variants().is_some();
        let mut requirement = match &old.package.build {
            _ if is_range(version) => format!("{name}{version}"),
            Some(build) if is_variant => format!("{name}={version}={build}"),
            _ if version.ends_with('*') => format!("{name}={version}"),
            _ => format!("{name}=={version}"),
        };
        if is_variant && let Some(channel) = &old.package.channel {
            requirement = format!("{}::{requirement}", channel::address(channel));
        }
        Some(Remedy::Pin { installer: Some("conda"), requirement })
    }
}

pub(super) fn identify(change: &Change, all: &[Change]) -> Option<Identity> {
    let name = &change.name;
    let identify = if names::is_library(name) { names::of_library } else { names::of_program };
    (change.kind == CONDA_PACKAGE)
        .then(|| names::of_toolchain_package(name, all).unwrap_or_else(|| identify(name)))
}

pub(super) fn is_range(text: &str) -> bool {
    pattern!(r"^(?:[<>]|[!~]=)[0-9A-Za-z_.+!*<>=~,|]+$").is_match(text)
        && VersionSpec::from_str(text, ParseStrictness::Lenient).is_ok()
}

/// An `environment.yml` may give a pattern, such as `*cuda*`.
fn is_same_variant(one: &str, other: &str) -> bool {
    let fits = |pattern, build| glob::Pattern::new(pattern).is_ok_and(|it| it.matches(build));
    match (one.contains('*'), other.contains('*')) {
        (true, false) => fits(one, other),
        (false, true) => fits(other, one),
        _ => variant(one) == variant(other),
    }
}

/// The words of a build string that say what it was built for or with. A rebuild changes only its
/// hash and number, and Python's version is a fact of its own.
fn variant(build: &str) -> BTreeSet<String> {
    let build = pattern!("h[0-9a-f]{7}").replace_all(build, "_").replace('.', "");
    let words = pattern!(
        "(?:cuda|cudnn|rocm|hip|cu)_?[0-9]{2,}|cuda|rocm|[cgx]pu|vulkan|opencl|(?:no)?mkl|openblas|\
         blis|netlib|accelerate|nompi|mpich|openmpi|mvapich|impi|openmp|pthreads|ilp64|l?gpl|gnu|\
         llvm|pypy|cp[0-9]+t|debug|headless|qt[0-9]|osmesa|egl|avx[0-9]*|complex|double"
    );
    words.find_iter(&build).map(|word| word.as_str().replace('_', "")).collect()
}
