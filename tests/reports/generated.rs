//! Help, completions, man pages and schemas.

use crate::support::{Scratch, fixture, run};

const COMMANDS: [&str; 11] = [
    "explain",
    "run",
    "show",
    "diff",
    "lock",
    "check",
    "history",
    "bisect",
    "completions",
    "man",
    "schema",
];

#[test]
fn every_command_has_an_example_in_its_help() {
    for command in COMMANDS {
        let help = run([command, "--help"]).stdout;
        let (_, examples) = help.split_once("Example").unwrap_or_else(|| panic!("{help}"));
        assert!(examples.contains(&format!("builddrift {command}")), "{help}");
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(["completions", shell]).stdout.contains("exit-code"), "{shell}");
    }
}

#[test]
fn there_is_a_man_page_for_every_command() {
    assert!(run(["man"]).stdout.contains(".TH builddrift 1"));
    let scratch = Scratch::new();
    assert_eq!(scratch.run(["man", "--out-dir", "man1"]).code, 0);
    for command in COMMANDS {
        assert!(scratch.read(&format!("man1/builddrift-{command}.1")).contains(".SH OPTIONS"));
    }
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    for subject in ["explain", "show", "diff", "check", "history", "bisect", "run", "policy"] {
        let file = format!("docs/schemas/{subject}.json");
        let published = std::fs::read_to_string(fixture("..").join(&file)).unwrap();
        assert!(
            published == run(["schema", subject]).stdout,
            "run `cargo run -- schema {subject} > {file}`"
        );
    }
}
