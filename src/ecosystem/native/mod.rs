//! Native builds: CMake and Meson, compilers, libraries and GPU targets.

mod artefact;
mod capture;
mod catalogue;
mod evidence;
mod flags;
mod kind;
pub mod locks;
pub mod names;
mod options;
mod readers;
mod rebuild;
mod replay;
mod required;

pub use kind::{
    CMAKE_CHECK, CMAKE_OPTION, CMAKE_PACKAGE, COMPILE_FLAG, COMPILER, FEATURE, GPU_TARGET,
    SOURCE_PACKAGE,
};

pub const ECOSYSTEM: super::Ecosystem = super::Ecosystem {
    kinds: &[
        artefact::NAMED_COMPILER,
        artefact::RUNTIME_NEED,
        COMPILE_FLAG,
        FEATURE,
        SOURCE_PACKAGE,
        COMPILER,
        GPU_TARGET,
        CMAKE_OPTION,
        CMAKE_PACKAGE,
        CMAKE_CHECK,
    ],
    reading: &crate::extract::Reading {
        readers: readers::READERS,
        verdicts: readers::VERDICTS,
        dialect: Some(readers::DIALECT),
        source_files: &[".cmake"],
        replay: Some(|| Box::<replay::NativeReplay>::default()),
    },
    plan_trials: Some((super::Layer::Settings, |_, builds, setup| rebuild::plan(builds, setup))),
    locks: &locks::SUPPORT,
    identify: names::identify,
    evidence: Some(&evidence::Native),
    capture: Some(capture::look),
};
