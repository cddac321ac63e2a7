//! `bisect`, and the release dates of `diff`.

#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)]
mod comparing;
mod dates;
#[cfg(unix)]
mod fixing;
mod index;
#[cfg(unix)]
mod native;
#[cfg(unix)]
mod options;
#[cfg(unix)]
mod real;
#[cfg(unix)]
mod rebuilding;
#[cfg(unix)]
mod releases;
#[cfg(unix)]
mod resolving;
#[cfg(unix)]
mod searching;
#[cfg(unix)]
mod stopping;
#[cfg(unix)]
mod wheelhouse;
#[cfg(unix)]
mod workshop;

use serde_json::Value;

/// The `name` of each item of a JSON list.
fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected `{expected}` in:\n{text}");
}
