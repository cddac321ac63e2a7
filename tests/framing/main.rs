//! Logs in every framing, and as people save them, give the right facts, steps and outcome.

#[path = "../support/mod.rs"]
mod support;

mod containers;
mod limits;
mod outcomes;
mod passed_on;
mod platform;
mod properties;
mod saved;
mod services;
mod shells;
mod wrap;

use support::{facts, show};

fn outcome(log: impl AsRef<[u8]>) -> String {
    show(log)["outcome"].as_str().unwrap().to_owned()
}

/// Those of the main scope first.
fn packages(log: impl AsRef<[u8]>) -> Vec<String> {
    let mut packages = facts(&show(log), "python-package");
    packages.sort_by_key(|package| package.contains(": "));
    packages
}

fn options(log: impl AsRef<[u8]>) -> Vec<String> {
    facts(&show(log), "cmake-option")
}

/// The name and gap of each scope that has Python packages.
fn python_scopes(log: &str) -> Vec<String> {
    let shown = show(log);
    let scopes = shown["scopes"].as_array().unwrap().iter();
    scopes
        .filter(|scope| scope["kind"] == "python-package")
        .map(|scope| {
            let gap = scope["gap"].as_str().map(|gap| format!(" ({gap})")).unwrap_or_default();
            format!("{}{gap}", scope["name"].as_str().unwrap())
        })
        .collect()
}
