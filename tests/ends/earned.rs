//! `check` passes only when it saw every install through to its end, and read all of the build.

use crate::logs::*;
use crate::support::{Scratch, diff, show};
use crate::{claimed, status};

#[track_caller]
fn assert_each(locked: &str, sequels: &[&str], ending: &str, expected: &str) {
    for sequel in sequels {
        assert_eq!(status(locked, &format!("{locked}{sequel}\n{ending}")), expected, "{sequel}");
    }
}

#[test]
fn a_later_quiet_install_is_unverified() {
    let of_python = [
        "+ pip install -q numpy",
        "+ python -m pip install -qU -r extra.txt",
        "+ pip install numpy > /dev/null",
        "+ pip install numpy",
        "+ pip uninstall -qy six",
        "+ uv pip install -q numpy",
        "+ uv pip install numpy >/dev/null 2>&1; app",
        "+ uv pip install numpy",
        "+ poetry install --quiet",
        "+ poetry install > log; app",
        "+ pip-sync -q",
        "+ python setup.py -q develop",
        "+ timeout 60 pip install -q numpy",
        "+ bash -c 'pip install -q numpy'",
        "+ make deps\npip install -q numpy",
    ];
    assert_each(&venv(), &of_python, PASSED, "unverified");
    let of_uv =
        ["+ uv run --extra x app\nInstalled 4 packages in 2ms", "+ uv run -q --extra x app"];
    assert_each(UV, &of_uv, "", "unverified");
    let of_conda = ["+ micromamba install -qy -n e fmt", "+ conda install -y -n e fmt > log"];
    assert_each(MAMBA, &of_conda, PASSED, "unverified");
    let tox = "py311: freeze> python -m pip freeze --all\npy311: idna==3.7,six==1.16.0\n";
    assert_each(tox, &["py311: commands[0]> pip install -q numpy"], "", "unverified");
    assert_each(tox, &["py311: commands[0]> pytest -q"], "", "pass");
    assert_each(CARGO, &["+ cargo update -q"], PASSED, "unverified");
}

#[test]
fn what_cannot_move_the_locked_packages_or_is_listed_afterwards_passes() {
    let harmless = [
        "+ pip install -q -U pip",
        "+ pip install -q --no-deps -e .",
        "+ pip install -q --dry-run numpy",
        "+ pip install -q --target vendor numpy",
        "+ python -m venv /tmp/t\n+ /tmp/t/bin/pip install -q twine",
        "+ pip install -q six\n+ pip freeze\nidna==3.7\nsix==1.16.0",
        "+ python setup.py -q sdist",
        "+ ./help.sh\npip install -q numpy",
        &format!("+ pip install six\n{SATISFIED}"),
    ];
    assert_each(&venv(), &harmless, PASSED, "pass");
    assert_each(UV, &["+ uv run -q pytest", "+ uv run --extra x pytest -q"], "", "pass");
    assert_each(MAMBA, &["+ conda install --dry-run -q -n e fmt"], PASSED, "pass");
    assert_each(CARGO, &["+ cargo test -q"], PASSED, "pass");
}

#[test]
fn a_later_install_that_is_cut_or_cancelled_is_unverified() {
    let unfinished = [
        "+ pip install numpy",
        "+ pip install numpy\nCollecting numpy",
        "+ pip uninstall -y six\nFound existing installation: six 1.16.0",
        "+ uv pip install numpy\nResolved 1 package in 3ms",
        "+ uv pip install -U six\nUninstalled 1 package in 1ms\nInstalled 1 package in 3ms",
        "+ python -m venv b\n+ b/bin/pip install numpy\nCollecting numpy",
    ];
    for ending in ["", CANCELLED] {
        assert_each(&venv(), &unfinished, ending, "unverified");
        assert_each(
            MAMBA,
            &["+ conda install -n e fmt\nSolving environment:"],
            ending,
            "unverified",
        );
        assert_each(CARGO, &["+ cargo test\n   Compiling libc v0.2.1"], ending, "unverified");
        assert_each(&venv(), &["+ pytest"], ending, "pass");
    }
    assert_each(
        &venv(),
        &[&format!("+ pip install -r d.txt\n{SATISFIED}")],
        CANCELLED,
        "unverified",
    );
}

#[test]
fn an_install_in_a_branch_that_was_not_taken_is_no_install() {
    let install = pip("six-1.16.0");
    let job = |script, output| github(&[("pip install six", &install), (script, output)]);
    let locked = job("true", "");
    for script in ["if [ -f x ]; then\npip install -r x\nfi", "test -f x && pip install -r x"] {
        assert_eq!(status(&locked, &job(script, "")), "pass", "{script}");
        assert_eq!(status(&locked, &job(script, CANCELLED)), "unverified", "{script}");
    }
    assert_eq!(status(&locked, &job("if a; then b; fi\npip install -r x", "")), "unverified");
}

#[test]
fn the_report_gives_the_reason_and_the_flag_lets_it_pass() {
    let scratch = Scratch::new();
    scratch.write("old", venv()).write("new", venv() + "+ .venv/bin/pip install -q numpy\n");
    let said = scratch.run(["check", "new", "--lock", "old"]).stdout;
    assert!(said.contains("quiet") && said.contains("`.venv/bin/pip freeze --all`"), "{said}");
    assert_eq!(scratch.run(["check", "new", "--lock", "old", "--allow-unverified"]).code, 0);
}

#[test]
fn a_second_install_of_the_same_packages_is_checked_too() {
    let install = |packages| format!("+ pip install -r r.txt\n{}", pip(packages));
    let once = install("idna-3.7 six-1.16.0");
    let moved = once.clone() + &install("idna-3.7 six-1.17.0");
    assert_eq!(status(&once, &once.repeat(2)), "pass");
    assert_eq!(status(&once, &moved), "drift");
    assert_eq!(claimed(&diff(&once, &moved)), ["six"]);
}

#[test]
fn two_batches_of_uv_are_one_install() {
    let batches = "Installed 2 packages in 1ms\nPrepared 1 package without build isolation in 1s\n\
                   Installed 1 package in 1ms\n + attn==2.0\n";
    assert_eq!(status(UV, &UV.replace("Installed 2 packages in 1ms\n", batches)), "drift");
}

#[test]
fn makes_virtualenvs_are_told_apart_in_any_order() {
    let start = |name: &str| format!("python3 -m venv {name}\n{name}/bin/pip install -r r.txt\n");
    let (docs, test) = (pip("idna-3.7 six-1.16.0"), pip("attrs-23.1.0 six-1.17.0"));
    let make = |parts: [&str; 4]| format!("+ make docs test\n{}", parts.concat());
    let old = make([&start(".docs"), &docs, &start(".test"), &test]);
    let swapped = make([&start(".test"), &test, &start(".docs"), &docs]);
    let at_once = make([&start(".docs"), &start(".test"), &test, &docs]);
    assert_eq!(status(&old, &swapped), "pass");
    assert_eq!(status(&old, &swapped.replace("23.1.0", "24.2.0")), "drift");
    assert_eq!(status(&old, &at_once), "unverified");
    assert!(claimed(&diff(&old, &at_once)).is_empty());
}

#[test]
fn an_install_past_the_cap_is_unverified_and_one_under_it_is_whole() {
    let install = |count| {
        let packages: Vec<_> = (0..count).map(|number| format!("p{number}-1.0")).collect();
        pip(&packages.join(" "))
    };
    assert_eq!(show(install(5_100))["incomplete"].as_array().unwrap().len(), 0);
    assert_eq!(status(&install(10_001), &install(10_001)), "unverified");
}

#[test]
fn a_job_that_cannot_be_read_is_named() {
    let files: [(&str, &[u8], i32); 6] = [
        ("two.log.xz", b"\xfd7zXZ\0", 1),
        ("two.log", &[1; 500], 1),
        ("two.log", b"<!DOCTYPE html><p>Sign in", 1),
        ("two.log", b"", 0),
        ("a.out", &[1; 500], 0),
        ("coverage.png", &[1; 500], 0),
    ];
    for (name, content, code) in files {
        let scratch = Scratch::new();
        scratch.write("logs/one.log", venv()).write(&format!("logs/{name}"), content);
        let run = scratch.run(["check", "logs", "--lock", "logs/one.log"]);
        assert_eq!((run.code, run.stdout.contains(name)), (code, code == 1), "{run:?}");
    }
}
