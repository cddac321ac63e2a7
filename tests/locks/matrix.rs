//! A lock that the jobs of a matrix share.

use crate::*;

const JOBS: [(&str, &str, &str); 3] =
    [("py310", "3.10.4", "1.15.0"), ("py311", "3.11.7", "1.16.0"), ("py312", "3.12.1", "1.17.0")];

fn log(python: &str, six: &str) -> String {
    format!("+ python --version\nPython {python}\n") + &pip_log(&format!("idna-3.7 six-{six}"))
}

/// The folder `ci` with each job's log, and its lock `all.lock`.
fn locked() -> Scratch {
    let scratch = Scratch::new();
    for (job, python, six) in JOBS {
        scratch.write(&format!("ci/{job}.log"), log(python, six));
    }
    ok(&scratch, "lock ci -o all.lock");
    scratch
}

fn run(scratch: &Scratch, line: &str) -> Run {
    let words = shlex::split(line).unwrap();
    scratch.run(words.iter().map(String::as_str))
}

#[track_caller]
fn ok(scratch: &Scratch, line: &str) -> Run {
    let run = run(scratch, line);
    assert_eq!(run.code, 0, "{line}: {run:?}");
    run
}

fn report(scratch: &Scratch, arguments: &str) -> Run {
    run(scratch, &format!("check {arguments} --lock all.lock --format json"))
}

fn status(scratch: &Scratch, arguments: &str) -> String {
    verdict(&report(scratch, arguments))
}

#[track_caller]
fn accept(scratch: &Scratch, arguments: &str) {
    let json = report(scratch, arguments).json();
    for command in json["accept"].as_str().unwrap().split(" && ") {
        ok(scratch, command.strip_prefix("builddrift ").unwrap());
    }
}

fn without_the_list_of_jobs(scratch: &Scratch) {
    let lock = scratch.read("all.lock");
    let (head, rest) = lock.split_once("jobs = [").unwrap();
    scratch.write("all.lock", format!("{head}{}", rest.split_once("]\n").unwrap().1));
}

#[test]
fn one_job_checks_and_accepts_its_own_part() {
    for is_early in [false, true] {
        for part in ["--job py311", "--scope 'py311 / .venv'", "--job py311 --scope .venv"] {
            let scratch = locked();
            if is_early {
                without_the_list_of_jobs(&scratch);
            }
            let arguments = format!("build.log {part}");
            scratch.write("build.log", log("3.11.7", "1.16.0"));
            assert_eq!(status(&scratch, &arguments), "pass", "{part}");
            let moved = log("3.11.7", "1.17.0");
            scratch.write("build.log", &moved).write("ci/py311.log", &moved);
            assert_eq!(status(&scratch, &arguments), "drift !six", "{part}");
            assert_eq!(status(&scratch, "ci"), "drift !six");
            accept(&scratch, &arguments);
            assert_eq!(status(&scratch, &arguments), "pass", "{part}");
            if is_early && part.starts_with("--scope") {
                assert_eq!(status(&scratch, "ci"), "pass");
            } else {
                assert_eq!(scratch.read("all.lock"), ok(&scratch, "lock ci").stdout, "{part}");
            }
        }
    }
}

#[test]
fn a_lock_grows_one_job_at_a_time() {
    let scratch = locked();
    std::fs::remove_file(scratch.path("all.lock")).unwrap();
    for (job, ..) in JOBS {
        ok(&scratch, &format!("lock ci/{job}.log --job {job} -o all.lock"));
        assert_eq!(status(&scratch, &format!("ci --job {job}")), "pass");
    }
    assert_eq!(status(&scratch, "ci"), "pass");
    assert_eq!(status(&scratch, "ci/py310.log --job py311"), "drift !python !six");
    assert_refused(&report(&scratch, "ci/py310.log --job py313"), "py310");
    let pins = ok(&scratch, "lock all.lock --job py310 --format requirements").stdout;
    assert_eq!(entries(&pins), ["idna==3.7", "six==1.15.0"]);
}

#[test]
fn a_job_that_left_no_log_is_unverified_and_is_compared_with_no_other() {
    let scratch = locked();
    scratch.write("build.log", log("3.10.4", "1.15.0"));
    assert_eq!(status(&scratch, "build.log"), "unverified !(all)");
    scratch.write("left/py310.log", log("3.10.4", "1.15.0"));
    for build in ["left", "left/py310.log"] {
        assert_eq!(status(&scratch, build), "unverified !(all) !(all)");
        assert!(report(&scratch, build).json()["accept"].is_null());
    }
    scratch.write("left/py310.log", log("3.10.4", "1.17.0"));
    assert_eq!(status(&scratch, "left"), "drift !six !(all) !(all)");
    scratch.write("left/py311.log", log("3.11.7", "1.17.0"));
    assert_eq!(status(&scratch, "left"), "drift !six !six !(all)");
    accept(&scratch, "left");
    assert_eq!(status(&scratch, "left"), "unverified !(all)");
}

#[test]
fn a_job_with_nothing_to_guard_needs_no_log() {
    let scratch = Scratch::new();
    scratch.write("ci/test.log", pip_log("six-1.0")).write("build.log", pip_log("six-1.0"));
    scratch.write("ci/lint.log", "+ git --version\ngit version 2.43.0\n+ make lint\n");
    ok(&scratch, "lock ci -o all.lock");
    assert_eq!(status(&scratch, "build.log"), "pass");
    scratch.write("build.log", pip_log("six-2.0"));
    accept(&scratch, "build.log");
    assert_eq!(status(&scratch, "ci"), "drift !six");
}

#[test]
fn no_job_leaves_a_lock_without_a_word() {
    let scratch = locked();
    let before = scratch.read("all.lock");
    scratch.write("build.log", log("3.10.4", "1.15.0"));
    assert_refused(&run(&scratch, "lock build.log -o all.lock"), "py310, py311, py312");
    ok(&scratch, "lock ci/py311.log -o all.lock");
    assert_eq!(scratch.read("all.lock"), before);
    scratch.write("torn.lock", format!("{before}<<<<<<< HEAD\n"));
    assert_refused(&run(&scratch, "lock build.log --job py310 -o torn.lock"), "mend or delete");
    std::fs::remove_file(scratch.path("ci/py312.log")).unwrap();
    assert_has(&ok(&scratch, "lock ci -o all.lock").stderr, "py312");
    assert_eq!(ok(&scratch, "lock ci -o all.lock").stderr, "");
    without_the_list_of_jobs(&scratch);
    assert_has(&ok(&scratch, "lock build.log -o all.lock").stderr, "py310, py311");
}

#[test]
fn jobs_are_paired_by_name_whatever_their_environments_are_called() {
    let scratch = locked();
    scratch.write("next/py310.log", log("3.10.4", "1.16.0").replace(".venv", "env"));
    scratch.write("next/py311.log", log("3.11.7", "1.16.0"));
    scratch.write("next/py313.log", log("3.13.0", "1.18.0"));
    assert_eq!(status(&scratch, "next"), "drift !six !(all)");
    assert_has(&run(&scratch, "check next --lock all.lock").stdout, "lacks these jobs: py313");
    for (old, new) in [("ci", "next"), ("all.lock", "next"), ("all.lock", "next/py310.log")] {
        let json = run(&scratch, &format!("diff {old} {new} --format json")).json();
        let known =
            json["changes"].as_array().unwrap().iter().filter(|it| it["change"] != "unknown");
        let known: Vec<_> = known.map(|it| format!("{} {}", it["old"], it["new"])).collect();
        assert_eq!(known, [r#""1.15.0" "1.16.0""#], "{old} {new}");
    }
}

#[test]
fn a_change_that_jobs_share_is_reported_once() {
    let scratch = locked();
    for (job, python, six) in JOBS {
        scratch.write(&format!("ci/{job}.log"), log(python, six).replace("idna-3.7", "idna-3.8"));
    }
    assert_eq!(status(&scratch, "ci"), "drift !idna");
}

#[test]
fn a_job_of_a_run_is_the_job_of_its_own_log() {
    let of_gh = |job: &str, six| -> String {
        let log = log("3.11.7", six);
        log.lines()
            .map(|line| format!("{job}\tBuild\t2026-01-05T10:00:00.0000000Z {line}\n"))
            .collect()
    };
    let scratch = Scratch::new();
    scratch.write("run.log", of_gh("ci", "1.0") + &of_gh("ci / test (3.11)", "2.0"));
    ok(&scratch, "lock run.log -o all.lock");
    let whole = scratch.read("all.lock");
    scratch.write("own.log", log("3.11.7", "1.0")).write("one.log", of_gh("ci", "1.0"));
    for build in ["run.log", "own.log", "one.log"] {
        assert_eq!(status(&scratch, &format!("{build} --job ci")), "pass", "{build}");
        ok(&scratch, &format!("lock {build} --job ci -o all.lock"));
        assert_eq!(scratch.read("all.lock"), whole, "{build}");
    }
    assert_eq!(status(&scratch, "own.log --job 'ci / test (3.11)'"), "drift !six");
}

#[test]
fn the_stages_of_one_job_are_no_jobs() {
    let scratch = Scratch::new();
    let lock = |six| {
        let table = |name| {
            format!(
                "[python-package.{name}]\nrole = 'other'\ncoverage = 'complete'\nfacts = {{ six = '{six}' }}\n"
            )
        };
        format!("builddrift-lock = 1\n{}{}", table("docs"), table("test").replace(six, "1.0"))
    };
    scratch.write("all.lock", lock("1.0")).write("new.lock", lock("2.0"));
    assert_eq!(status(&scratch, "new.lock --job test"), "drift !six");
}

#[test]
fn accepting_one_environment_keeps_the_others() {
    let log = |six| pip_log("idna-3.7") + &pip_log(&format!("six-{six}")).replace(".venv", "docs");
    let scratch = Scratch::new();
    scratch.write("old.log", log("1.0")).write("new.log", log("2.0"));
    ok(&scratch, "lock old.log -o all.lock");
    accept(&scratch, "new.log --scope docs");
    assert_eq!(scratch.read("all.lock"), ok(&scratch, "lock new.log").stdout);
}

#[test]
fn a_job_whose_last_install_is_unseen_is_unverified() {
    let scratch = locked();
    for ending in
        ["+ .venv/bin/pip install -q numpy\n", "+ .venv/bin/pip install numpy\nCollecting numpy\n"]
    {
        scratch.write("ci/py311.log", log("3.11.7", "1.16.0") + ending);
        for build in ["ci", "ci/py311.log --job py311"] {
            assert!(status(&scratch, build).starts_with("unverified"), "{build} {ending}");
        }
        assert_eq!(status(&scratch, "ci --job py310"), "pass");
    }
}
