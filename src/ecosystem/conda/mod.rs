//! conda packages: conda, mamba and micromamba, and `environment.yml`.

mod kind;
pub mod locks;
pub mod readers;
pub mod replay;

pub use kind::CONDA_PACKAGE;

pub const ECOSYSTEM: super::Ecosystem = super::Ecosystem {
    kinds: &[CONDA_PACKAGE],
    reading: &replay::READING,
    locks: &locks::SUPPORT,
    identify: kind::identify,
    evidence: None,
};
