//! The action's `run`, and the nightly recipes.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use yaml_rust2::Yaml;

use crate::action::{bash, recipe, run_action, yaml};
use crate::*;

pub fn program(scratch: &Scratch, path: &str, script: &str) {
    scratch.write(path, format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(scratch.path(path), PermissionsExt::from_mode(0o755)).unwrap();
}

/// A project whose `uv` quietly installs the version in `newest`, and whose tests fail with 3.0.0.
fn project() -> Scratch {
    let scratch = Scratch::new();
    let site = ".venv/lib/python3.12/site-packages";
    let uv = format!(
        r#"case $1 in
sync) mkdir -p {site}/werkzeug.dist-info; echo 'version = 3.12.1' > .venv/pyvenv.cfg
  printf 'Name: werkzeug\nVersion: %s\n' "$(cat newest)" > {site}/werkzeug.dist-info/METADATA ;;
run) if [ "$(cat newest)" = 3.0.0 ]; then cat failure >&2; exit 7; fi ;;
esac"#
    );
    program(&scratch, "bin/uv", &uv);
    let failure = "Traceback (most recent call last):\n  File \"app.py\", line 1, in <module>\nImportError: cannot import name 'url_decode' from 'werkzeug.urls'\n";
    scratch.write("failure", failure).write("newest", "2.3.8");
    scratch
}

fn with_stand_ins(script: &Yaml) -> String {
    format!("export PATH=\"$PWD/bin:$PATH\"\n{}", script.as_str().unwrap())
}

const MOVE: &str = "2.3.8 → 3.0.0";

#[test]
fn the_github_recipe_is_silent_while_green_and_then_opens_one_issue_with_the_cause() {
    let (scratch, workflow) = (project(), yaml(recipe(".github/workflows/nightly.yml")));
    let steps = &workflow["jobs"]["newest"]["steps"];
    let script = with_stand_ins(&steps[2]["with"]["run"]);
    let night = |matrix| {
        let given = ["name", "report"].map(|it| (it, steps[2]["with"][it].as_str().unwrap()));
        let run = run_action(
            &scratch,
            &[&given[..], &[("run", &script), ("toJSON(matrix)", matrix)]].concat(),
        );
        (run.code, scratch.read("summary.md"))
    };
    assert_eq!(night("3.12"), (0, String::new()));
    assert!(!scratch.path("why.md").exists());
    scratch.write("newest", "3.0.0");
    let (code, summary) = night("3.13");
    assert!(code == 7 && !summary.contains("2.3.8"), "another job's green run: {summary}");
    for _ in 0..2 {
        assert_eq!(night("3.12"), (7, scratch.read("why.md")));
        assert_has(&scratch.read("why.md"), MOVE);
    }

    let gh = "case $2 in list) ls | grep -c '^issue' || : ;; create) cat >> issue ;; esac";
    program(&scratch, "bin/gh", gh);
    for _ in 0..2 {
        let open = Yaml::String(with_stand_ins(&steps[3]["run"]));
        assert_eq!(support::finish(&mut bash(&scratch, &open)).code, 0);
        assert_eq!(scratch.read("issue"), scratch.read("why.md"));
    }
}

#[test]
fn the_step_ends_as_the_script_does_and_the_gate_may_follow() {
    let scratch = pair(pip_log("six-1.16.0"), pip_log("six-1.17.0"));
    let run = run_action(
        &scratch,
        &[("run", "echo out; (exit 5) | cat; echo no"), ("report", "no/such/folder.md")],
    );
    assert_eq!((run.code, run.stdout.as_str()), (5, "out\n"));
    let gated =
        run_action(&scratch, &[("run", "cp new built"), ("build", "built"), ("lock", "old")]);
    assert_has(&gated.stdout, "six==1.16.0");
}

#[test]
fn the_gitlab_recipe_caches_the_state_and_keeps_the_report() {
    let (scratch, job) = (project(), &yaml(recipe(".gitlab-ci.yml, for a schedule"))["newest"]);
    program(&scratch, ".tools/bin/builddrift", "exec builddrift \"$@\"");
    let script = Yaml::String(with_stand_ins(&job["script"][1]));
    let path = |key: &str| job[key]["paths"][0].as_str().unwrap();
    assert_eq!(support::finish(&mut bash(&scratch, &script)).code, 0);
    assert!(scratch.path(path("cache")).is_dir());
    scratch.write("newest", "3.0.0");
    assert_eq!(support::finish(&mut bash(&scratch, &script)).code, 7);
    assert_has(&scratch.read(path("artifacts")), MOVE);
}
