//! Cargo's output, `Cargo.lock` and rustc's errors, through the command line.

mod drift;
mod evidence;
mod locks;
mod output;
mod real;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;

const NONE: [&str; 0] = [];
const FINISHED: &str = "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.24s\n";

fn recorded(path: &str) -> String {
    std::fs::read_to_string(support::fixture(path)).unwrap()
}

fn crates(input: &str) -> Vec<String> {
    support::facts(&support::show(input), "cargo-package")
}

/// One status line for each of `crates`, which are written as `rand v0.8.5`.
fn status(verb: &str, crates: &[&str]) -> String {
    crates.iter().map(|it| format!("{verb:>12} {it}\n")).collect()
}

fn build(crates: &[&str]) -> String {
    format!("$ cargo build\n{}{FINISHED}", status("Compiling", crates))
}

fn verbose_build(crates: &[&str]) -> String {
    format!("$ cargo build --verbose\n{}{FINISHED}", status("Fresh", crates))
}

fn words(rows: &Value, keys: [&str; 2]) -> Vec<String> {
    let row = |row: &Value| keys.map(|key| row[key].as_str().unwrap()).join(" ");
    rows.as_array().unwrap().iter().map(row).collect()
}

/// The changes between two inputs, as `name how`.
fn changes(old: &str, new: &str) -> Vec<String> {
    words(&support::diff(old, new)["changes"], ["name", "change"])
}

/// The commands that `check` gives to go back from `new` to `old`.
fn remedies(old: &str, new: &str) -> Vec<String> {
    let scratch = support::Scratch::new();
    let run = scratch.write("old", old).write("new", new).run(["check", "new", "--lock", "old"]);
    assert_eq!(run.code, 1, "{run:?}");
    let lines = run.stdout.lines().map(str::trim);
    lines.filter(|line| line.starts_with("cargo ")).map(str::to_owned).collect()
}
