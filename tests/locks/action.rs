//! `action.yml`, and the recipes in the manual.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use yaml_rust2::{Yaml, YamlLoader};

use crate::consumers::sh;
use crate::*;

pub const ACTION: &str = include_str!("../../action.yml");

/// The block of the manual that starts with this file's name.
pub fn recipe(file: &str) -> &'static str {
    let mut blocks = concat!(include_str!("../../docs/ci.md"), include_str!("../../docs/run.md"))
        .split("```yaml\n");
    let block = blocks.find(|block| block.starts_with(&format!("# {file}\n"))).unwrap();
    block.split("```").next().unwrap()
}

pub fn yaml(text: &str) -> Yaml {
    YamlLoader::load_from_str(text).unwrap().remove(0)
}

/// bash as GitHub starts it, with our binary on the PATH.
pub fn bash(scratch: &Scratch, script: &Yaml) -> Command {
    let ours = Path::new(env!("CARGO_BIN_EXE_builddrift")).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script.as_str().unwrap()]);
    bash.env("PATH", format!("{}:{}", ours.display(), std::env::var("PATH").unwrap()));
    bash.env("GITHUB_STEP_SUMMARY", "summary.md").current_dir(scratch.path(""));
    bash
}

/// Runs the action's steps as a runner would, and returns the first failure or else the last result.
/// `with` holds its inputs, and perhaps `toJSON(matrix)`. Each call is a new job, and `cache` lasts.
pub fn run_action(scratch: &Scratch, with: &[(&str, &str)]) -> Run {
    let (action, temporary) = (yaml(ACTION), scratch.path("runner-temp"));
    let _ = std::fs::remove_dir_all(&temporary);
    scratch.write("runner-temp/outputs", "").write("summary.md", "");
    let cached =
        || Vec::from_iter(scratch.path("cache").read_dir().into_iter().flatten().flatten());
    let value = |expression: &str| {
        let name = expression.trim_start_matches("${{ ").trim_end_matches(" }}");
        let given = |name| with.iter().find(|it| it.0 == name).map(|it| it.1);
        if let Some(input) = name.strip_prefix("inputs.") {
            assert!(!action["inputs"][input].is_badvalue(), "no input is named {input}");
            given(input).or(action["inputs"][input]["default"].as_str()).unwrap_or("").to_owned()
        } else if let Some(output) = name.strip_prefix("steps.state.outputs.") {
            let (outputs, start) = (scratch.read("runner-temp/outputs"), format!("{output}="));
            outputs.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or("").to_owned()
        } else {
            assert_eq!(name, "toJSON(matrix)");
            given(name).unwrap_or("null").to_owned()
        }
    };
    let holds = |test: &str| match Vec::from_iter(test.split(' '))[..] {
        ["!cancelled()"] => true,
        [name, "==", "''"] => value(name).is_empty(),
        [name, "!=", "''"] => !value(name).is_empty(),
        _ => panic!("{test}"),
    };
    let mut result: Option<Run> = None;
    for step in action["runs"]["steps"].as_vec().unwrap() {
        let has_failed = result.as_ref().is_some_and(|run| run.code != 0);
        let condition = step["if"].as_str().map(|it| it.trim_matches(['$', '{', '}', ' ']));
        let is_met = |it: &str| it.split(" || ").any(|all| all.split(" && ").all(holds));
        let outlasts_failure = condition.is_some_and(|it| it.contains("!cancelled()"));
        if !condition.is_none_or(is_met) || (has_failed && !outlasts_failure) {
            continue;
        }
        let input = |name: &str| value(step["with"][name].as_str().unwrap());
        let copy = |from: &Path, to: &Path| {
            std::fs::create_dir_all(to.parent().unwrap()).unwrap();
            assert!(!to.exists(), "a cache cannot be overwritten");
            assert!(Command::new("cp").arg("-R").args([from, to]).status().unwrap().success());
        };
        match step["uses"].as_str() {
            Some("actions/cache/save@v4") => {
                copy(input("path").as_ref(), &scratch.path("cache").join(input("key")))
            }
            Some("actions/cache/restore@v4") => {
                let mut fitting = Vec::from_iter(cached().iter().map(|entry| entry.path()));
                fitting.retain(|it| {
                    it.file_name().unwrap().to_str().unwrap().starts_with(&input("restore-keys"))
                });
                fitting.iter().max().into_iter().for_each(|it| copy(it, input("path").as_ref()));
            }
            Some(other) => panic!("{other}"),
            None => {
                let mut bash = bash(scratch, &step["run"]);
                bash.env("RUNNER_TEMP", &temporary).env("GITHUB_OUTPUT", temporary.join("outputs"));
                bash.env("GITHUB_RUN_ID", format!("{:03}", cached().len()));
                for (variable, expression) in step["env"].as_hash().into_iter().flatten() {
                    bash.env(variable.as_str().unwrap(), value(expression.as_str().unwrap()));
                }
                result = Some(support::finish(&mut bash));
            }
        }
    }
    result.unwrap()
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
    assert_eq!(run_action(&scratch, &[]).code, 2, "with nothing to do");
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
    for name in ["docs", "test", "nightly"] {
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
