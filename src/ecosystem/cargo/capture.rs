//! Rust's part of a capture. Its crates are in `Cargo.lock`, which is an input of its own.

use crate::survey::Survey;

pub fn look(survey: &mut Survey) {
    survey.variables(&["RUSTFLAGS"]);
    if let Some(rustc) = survey.program("rustc") {
        // rustup would download the toolchain that the project names.
        rustc.env("RUSTUP_AUTO_INSTALL", "0");
    }
}
