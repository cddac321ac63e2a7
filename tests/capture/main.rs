//! `capture` lists this machine, and its block completes any log that holds it.

#[path = "../support/mod.rs"]
mod support;
#[allow(dead_code, reason = "the framing's own tests use the rest")]
#[path = "../framing/wrap.rs"]
mod wrap;

mod cut;
mod logs;
mod machine;
mod real;

use serde_json::Value;
use support::{Scratch, diff, facts, show};

/// A block with these lists, each given as its header's words and its rows.
fn block(lists: &[(&str, &[&str])]) -> String {
    let mut text = String::from("builddrift capture 1 begins\n");
    for (number, (header, rows)) in (1..).zip(lists) {
        text += &format!("list {number} {header} rows={};\n", rows.len());
        text.extend(rows.iter().map(|row| format!("{number}/{row};\n")));
    }
    text + &format!("builddrift capture of {} lists ends\n", lists.len())
}

const VENV: &str = "python-package coverage=complete runtime=3.12.1 in=/work/app/.venv active";

fn venv(rows: &[&str]) -> String {
    block(&[(VENV, rows)])
}

/// Each scope of a kind, as its name, its coverage and any gap.
fn scopes(shown: &Value, kind: &str) -> Vec<String> {
    let scopes = shown["scopes"].as_array().unwrap().iter().filter(|it| it["kind"] == kind);
    let words = |it: &Value| {
        let words = ["name", "coverage", "gap"].into_iter().filter_map(|key| it[key].as_str());
        words.collect::<Vec<_>>().join(" ")
    };
    scopes.map(words).collect()
}

/// The changes that both builds bear out, as `name how`.
fn changes(diffed: &Value) -> Vec<String> {
    let known = diffed["changes"].as_array().unwrap().iter().filter(|it| it["change"] != "unknown");
    known.map(|it| format!("{} {}", it["name"], it["change"]).replace('"', "")).collect()
}

fn read_frozen() -> String {
    std::fs::read_to_string(support::fixture("formats/capture-1.txt")).unwrap()
}
