//! Rust's crates: Cargo's output, `Cargo.lock`, and the errors of rustc.

mod capture;
mod evidence;
mod failures;
mod kind;
mod lock;
mod replay;
mod status;

use crate::extract::Reading;
use kind::CARGO_PACKAGE;

pub const ECOSYSTEM: super::Ecosystem = super::Ecosystem {
    kinds: &[CARGO_PACKAGE],
    reading: &Reading {
        readers: &[status::READER, failures::TESTS],
        verdicts: failures::VERDICTS,
        dialect: Some(failures::DIALECT),
        source_files: &[".rs", "Cargo.lock"],
        replay: Some(|| Box::<replay::Builds>::default()),
    },
    locks: &lock::SUPPORT,
    identify: kind::identify,
    evidence: Some(&evidence::Cargo),
    capture: Some(capture::look),
    plan_trials: None,
};
