//! conda packages: conda, mamba and micromamba, and `environment.yml`.

mod capture;
mod channel;
mod kind;
pub mod locks;
mod readers;
pub mod rebuild;
mod replay;

pub use kind::CONDA_PACKAGE;

pub const ECOSYSTEM: super::Ecosystem = super::Ecosystem {
    kinds: &[CONDA_PACKAGE],
    reading: &crate::extract::Reading {
        readers: readers::READERS,
        verdicts: readers::VERDICTS,
        dialect: None,
        source_files: &[],
        replay: Some(|| Box::<replay::CondaReplay>::default()),
    },
    plan_trials: Some((super::Layer::Base, |args, builds, setup| {
        rebuild::plan(&args.conda, args.python.folder(), builds, setup)
    })),
    locks: &locks::SUPPORT,
    identify: kind::identify,
    evidence: None,
    capture: Some(capture::look),
};
