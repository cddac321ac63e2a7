//! `action.yml`, and the recipes in `docs/ci.md`.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use yaml_rust2::{Yaml, YamlLoader};

use crate::consumers::sh;
use crate::*;

const ACTION: &str = include_str!("../../action.yml");

/// The block of `docs/ci.md` that starts with this file's name.
fn recipe(file: &str) -> &'static str {
    let mut blocks = include_str!("../../docs/ci.md").split("```yaml\n");
    let block = blocks.find(|block| block.starts_with(&format!("# {file}\n"))).unwrap();
    block.split("```").next().unwrap()
}

fn yaml(text: &str) -> Yaml {
    YamlLoader::load_from_str(text).unwrap().remove(0)
}

/// bash as GitHub starts it, with our binary on the PATH.
fn bash(scratch: &Scratch, script: &Yaml) -> Command {
    let ours = Path::new(env!("CARGO_BIN_EXE_builddrift")).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script.as_str().unwrap()]);
    bash.env("PATH", format!("{}:{}", ours.display(), std::env::var("PATH").unwrap()));
    bash.env("GITHUB_STEP_SUMMARY", "summary.md").current_dir(scratch.path(""));
    bash
}

/// Runs the action's steps as a runner would, and returns the last one's result.
fn run_action(scratch: &Scratch, with: &[(&str, &str)]) -> Run {
    let action = yaml(ACTION);
    let runs = action["runs"]["steps"].as_vec().unwrap().iter().map(|step| {
        let mut bash = bash(scratch, &step["run"]);
        for (variable, expression) in step["env"].as_hash().into_iter().flatten() {
            let input = expression
                .as_str()
                .unwrap()
                .trim_start_matches("${{ inputs.")
                .trim_end_matches(" }}");
            assert!(!action["inputs"][input].is_badvalue(), "no input is named {input}");
            let given = with.iter().find(|(name, _)| *name == input).map(|(_, value)| *value);
            bash.env(
                variable.as_str().unwrap(),
                given.or(action["inputs"][input]["default"].as_str()).unwrap_or(""),
            );
        }
        support::finish(&mut bash)
    });
    runs.reduce(|before, run| if before.code == 0 { run } else { before }).unwrap()
}

#[test]
fn the_actions_script_gates_a_build() {
    let scratch = pair(pip_log("idna-3.7 six-1.16.0"), "");
    scratch.write("my $(build).log", pip_log("idna-3.8 six-1.16.1"));
    let with = |more: &[(&str, &str)]| {
        run_action(&scratch, &[&[("build", "my $(build).log"), ("lock", "old")], more].concat())
    };
    let run = with(&[("allow", "patch")]);
    assert_eq!((run.code, run.stdout.matches("::error ").count()), (1, 1), "{run:?}");
    assert_has(&scratch.read("summary.md"), "| idna |");
    assert_eq!(with(&[("ignore", "six\nid*\n")]).code, 0);
    assert_eq!(with(&[("only", "absent")]).code, 1);
    assert_eq!(with(&[("only", "absent"), ("allow-unverified", "true")]).code, 0);
    assert_eq!(with(&[("policy", "missing.toml")]).code, 2);
}

#[test]
fn the_other_recipes_last_commands_gate_a_build() {
    let scratch = Scratch::new();
    scratch
        .write("builddrift.lock", lock_of(&[("python-package", "six = '1.16.0'")]))
        .write("build.log", pip_log("six-1.17.0"));
    let last = |script: &Yaml| script.as_vec().unwrap().last().unwrap().clone();
    let gitlab = last(&yaml(recipe(".gitlab-ci.yml"))["drift"]["script"]);
    assert_eq!(support::finish(&mut bash(&scratch, &gitlab)).code, 1);
    assert_has(&scratch.read("drift.xml"), "<failure");
    let docs = last(&yaml(recipe(".readthedocs.yaml"))["build"]["jobs"]["post_install"]);
    let run =
        support::finish(bash(&scratch, &docs).env("READTHEDOCS_VIRTUALENV_PATH", "build.log"));
    assert_has(&run.stdout, "six==1.16.0");
}

#[test]
#[ignore = "needs actionlint and git"]
fn actionlint_accepts_the_recipe_and_its_use_of_the_action() {
    let scratch = Scratch::new();
    for name in ["docs", "test"] {
        let file = &format!(".github/workflows/{name}.yml");
        // actionlint checks the inputs of a local action only.
        let local = recipe(file).replace("OWNER/builddrift@COMMIT", "./action");
        assert_ne!(local, recipe(file));
        scratch
            .write(file, recipe(file))
            .write(&format!(".github/workflows/local-{name}.yml"), local);
    }
    scratch.write("action/action.yml", ACTION);
    sh(&scratch, "git init -q; actionlint");
}

#[test]
#[ignore = "needs pip, uv and the package index"]
fn the_matrix_recipe_fails_the_one_job_that_drifts_until_that_is_accepted() {
    let workflow = yaml(recipe(".github/workflows/test.yml"));
    let by_pip = workflow["jobs"]["test"]["steps"][2]["run"].as_str().unwrap();
    let by_uv =
        by_pip.replace("python -m venv .venv", "uv venv").replace(".venv/bin/pip", "uv pip");
    let scratch = Scratch::new();
    let shell = |script: &str| bash(&scratch, &Yaml::String(format!("rm -rf .venv\n{script}")));
    let build = |job: &str, six: &str| {
        let extras = format!("pip = ['idna==3.7']\nuv = ['six=={six}']");
        scratch.write("app.py", "").write(
            "pyproject.toml",
            format!("[project]\nname = 'app'\nversion = '{six}'\n[project.optional-dependencies]\n{extras}\n[tool.setuptools]\npy-modules = ['app']\n"),
        );
        let mut step = shell(if job == "pip" { by_pip } else { &by_uv });
        let run =
            support::finish(step.env("JOB", job).env("EXTRAS", job).env_remove("VIRTUAL_ENV"));
        assert_eq!(run.code, 0, "{run:?}");
    };
    let gate = |job: &str| {
        run_action(
            &scratch,
            &[("build", &format!("{job}.log")), ("job", job), ("lock", "all.lock")],
        )
    };
    let jobs = ["pip", "uv"];
    jobs.iter().for_each(|job| build(job, "1.15.0"));
    support::finish(&mut shell("mkdir logs; mv *.log logs; builddrift lock logs -o all.lock"));
    jobs.iter().for_each(|job| build(job, "1.16.0"));
    assert_eq!(jobs.map(|job| gate(job).code), [0, 1]);
    let report = gate("uv").stdout;
    assert_eq!(support::finish(&mut shell(report.lines().last().unwrap())).code, 0, "{report}");
    assert_eq!(jobs.map(|job| gate(job).code), [0, 0]);
}
