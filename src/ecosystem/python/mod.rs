//! Python packages: pip, uv, Poetry, PDM and tox, their locks and index, and tracebacks.

pub mod capture;
mod evidence;
pub mod index;
mod kind;
pub mod locks;
mod markers;
mod readers;
pub mod rebuild;
pub mod replay;
pub mod source;

pub use kind::{PYTHON_PACKAGE, SEED_PACKAGES, python_name, version_in};

pub const ECOSYSTEM: super::Ecosystem = super::Ecosystem {
    kinds: &[PYTHON_PACKAGE],
    reading: &crate::extract::Reading {
        readers: readers::READERS,
        verdicts: readers::VERDICTS,
        dialect: Some(readers::DIALECT),
        source_files: &[".py", "Pipfile"],
        replay: Some(|| Box::<replay::PythonReplay>::default()),
    },
    plan_trials: Some((super::Layer::Packages, |args, builds, setup| {
        rebuild::plan(&args.python, builds, setup)
    })),
    locks: &locks::SUPPORT,
    identify: kind::identify,
    evidence: Some(&evidence::Python),
    capture: Some(capture::look),
};
