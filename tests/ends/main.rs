//! Installs that did not end in plain sight, and builds that stopped early.

#[path = "../support/mod.rs"]
mod support;

mod advice;
mod cuts;
mod earned;
mod logs;
mod reach;

use serde_json::Value;
use support::Scratch;

/// The status of `check` against a lock that was written from `locked`.
fn status(locked: &str, build: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("old.log", locked).write("new.log", build);
    assert_eq!(scratch.run(["lock", "old.log", "-o", "b.lock"]).code, 0);
    let run = scratch.run(["check", "new.log", "--lock", "b.lock", "--format", "json"]);
    let status = run.json()["status"].as_str().unwrap().to_owned();
    assert_eq!(run.code, i32::from(status != "pass"));
    status
}

/// The names that a diff says have changed.
fn claimed(diff: &Value) -> Vec<&str> {
    let changes = diff["changes"].as_array().unwrap().iter();
    changes.filter(|it| it["change"] != "unknown").map(|it| it["name"].as_str().unwrap()).collect()
}
