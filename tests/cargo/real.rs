//! Real Cargo runs the remedy, offline, against a local registry.

use std::process::Command;

use serde_json::json;

use crate::support::{Scratch, diff};
use crate::*;

struct Project(Scratch);

impl Project {
    fn new(dependencies: &str, main: &str) -> Self {
        let scratch = Scratch::new();
        let config =
            "source.crates-io.replace-with = 'folder'\nsource.folder.local-registry = 'registry'\n";
        scratch.write(".cargo/config.toml", config).write("src/main.rs", main);
        scratch.write("Cargo.toml", manifest("dice", "0.3.0") + "[dependencies]\n" + dependencies);
        Project(scratch)
    }

    fn publish(&self, name: &str, version: &str, code: &str) {
        self.publish_with(name, version, "", code);
    }

    /// `settings` go under `[package]`.
    fn publish_with(&self, name: &str, version: &str, settings: &str, code: &str) {
        let release = format!("{name}-{version}");
        self.0.write(&format!("{release}/Cargo.toml"), manifest(name, version) + settings);
        self.0.write(&format!("{release}/src/lib.rs"), code);
        let (folder, archive) = (
            format!("registry/index/{}/{}", &name[..2], &name[2..4]),
            format!("registry/{release}.crate"),
        );
        let log = self.passes(&format!(
            "mkdir -p {folder} && tar czf {archive} {release} && sha256sum {archive}"
        ));
        let sum = &log.lines().last().unwrap()[..64];
        let entry =
            json!({"name": name, "vers": version, "deps": [], "features": {}, "cksum": sum});
        self.passes(&format!("echo '{entry}' >> {folder}/{name}"));
    }

    /// Whether the script passed, and its log.
    fn run(&self, script: &str) -> (bool, String) {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {script}")]).current_dir(self.0.path(""));
        shell.env("CARGO_NET_OFFLINE", "true").env("CARGO_TARGET_DIR", self.0.path("target"));
        shell.env("CARGO_HOME", self.0.path("home"));
        let run = support::finish(&mut shell);
        (run.code == 0, format!("$ {script}\n{}", run.stdout))
    }

    fn passes(&self, script: &str) -> String {
        let (has_passed, log) = self.run(script);
        assert!(has_passed, "{log}");
        log
    }
}

fn manifest(name: &str, version: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'\n")
}

#[test]
#[ignore = "runs Cargo"]
fn the_first_suspects_remedy_mends_the_build() {
    let project = Project::new(
        "dice-cup = '>=0.8'\npips = '1'\n",
        "use dice_cup::shake;\nfn main() { shake() }",
    );
    project.publish("dice-cup", "0.8.5", "pub fn shake() {}");
    project.publish("pips", "1.0.0", "");
    let old = project.passes("cargo check");
    project.publish("dice-cup", "0.9.0", "pub fn rattle() {}");
    project.publish("pips", "1.1.0", "");
    project.passes("cargo update");
    let (has_passed, new) = project.run("cargo check");
    assert!(!has_passed, "{new}");

    // The lock has moved on by the time that someone reads the report.
    project.publish("dice-cup", "0.9.1", "");
    project.passes("cargo update");
    let report = diff(&old, &new);
    project
        .passes(report["suspects"][0]["remedy"].as_str().unwrap_or_else(|| panic!("{report:#}")));
    project.passes("cargo check");
}

#[test]
#[ignore = "runs Cargo"]
fn the_gates_remedies_restore_every_version() {
    let dependencies = "pips = '2'\npips1 = { package = 'pips', version = '1' }\n\
        cups = '0.1.0-rc.1'\nfelt = '0.3'\n";
    let project = Project::new(dependencies, "fn main() {}");
    let lock_with = |versions: [&str; 4]| {
        for (name, version) in ["pips", "pips", "cups", "felt"].into_iter().zip(versions) {
            project.publish(name, version, "");
        }
        project.passes("cargo update");
        project.0.read("Cargo.lock")
    };
    let old = lock_with(["1.0.0", "2.0.0", "0.1.0-rc.1", "0.3.0+wool.1"]);
    let new = lock_with(["1.1.0", "2.1.0", "0.1.0-rc.2", "0.3.1+wool.2"]);
    assert_eq!(changes(&new, &project.passes("cargo check --verbose")), NONE);
    for remedy in remedies(&old, &new) {
        project.passes(&remedy);
    }
    assert_eq!(project.0.read("Cargo.lock"), old);
}

#[test]
#[ignore = "runs Cargo"]
fn a_release_that_does_not_build_is_the_likely_cause() {
    for (settings, code) in [("", "pub fn six() -> u8 { -6 }"), ("rust-version = '1.999'\n", "")] {
        let project = Project::new("felt = '1'\npips = '1'\n", "fn main() {}");
        project.publish("felt", "1.0.0", "");
        project.publish("pips", "1.0.0", "");
        let old = project.passes("cargo check");
        project.publish("felt", "1.9.0", "");
        project.publish_with("pips", "1.0.1", settings, code);
        project.passes("cargo update");
        let report = diff(&old, &project.run("cargo check").1);
        assert_eq!(
            words(&report["suspects"], ["name", "confidence"]),
            ["pips likely"],
            "{report:#}"
        );
        project.passes(report["suspects"][0]["remedy"].as_str().unwrap());
        project.passes("cargo check");
    }
}

#[test]
#[ignore = "runs Cargo"]
fn a_mistake_that_only_shares_a_crates_name_is_not_blamed_on_it() {
    let project = Project::new("", "fn main() {}");
    let old = project.passes("cargo check").replacen("\n", "\n    Checking felt v1.0.0\n", 1);
    for main in
        ["mod felt {}\nuse felt::Mat;", "use felt::Mat;", "mod felt {}\nconst A: u8 = felt::A;"]
    {
        project.0.write("src/main.rs", format!("{main}\nfn main() {{}}"));
        let new = project.run("cargo check").1.replacen("\n", "\n    Checking felt v2.0.0\n", 1);
        assert_eq!(
            words(&diff(&old, &new)["suspects"], ["name", "confidence"]),
            ["felt possible"],
            "{new}"
        );
    }
}
