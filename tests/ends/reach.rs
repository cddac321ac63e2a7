//! Two builds are compared at the point that both reached, by `diff` and `history` alike.

use crate::claimed;
use crate::logs::*;
use crate::support::{Scratch, diff, facts, show};

#[track_caller]
fn assert_changes(old: &str, new: &str, expected: &[&str]) {
    assert_eq!(claimed(&diff(old, new)), expected, "{old}\n{new}");
    let scratch = Scratch::new();
    scratch.write("a", old).write("b", old).write("c", new);
    let history = scratch.run(["history", "a", "b", "c", "--format", "json"]).json();
    let rows = history["timeline"].as_array().unwrap().iter();
    assert_eq!(rows.map(|row| row["name"].as_str().unwrap()).collect::<Vec<_>>(), expected);
}

fn upgrade() -> String {
    let replaced =
        "  Found existing installation: six 1.16.0\n  Successfully uninstalled six-1.16.0\n";
    let output = pip("six-1.17.0").replace("Successfully", &format!("{replaced}Successfully"));
    format!("+ pip install -U six\n{output}")
}

#[test]
fn what_the_green_build_does_after_the_failing_step_is_no_change() {
    let apt = "+ apt-get install jq\nSetting up jq (1.6-2) ...\n";
    let builds = [
        (venv(), upgrade(), "six"),
        (venv(), format!("+ pip install twine\n{}", pip("twine-6.0")), "twine"),
        (
            UV.into(),
            "+ uv sync --no-dev\nUninstalled 1 package in 1ms\n - six==1.16.0\n".into(),
            "six",
        ),
        (CMAKE.into(), CMAKE.replace("FAST=1", "FAST=2"), "FAST"),
        (apt.into(), apt.replace("1.6-2", "1.7-1"), "jq"),
    ];
    for (before, after, name) in builds {
        let green = format!("{before}{PASSED}{after}");
        assert_changes(&green, &format!("{before}{FAILED}"), &[]);
        assert_changes(&green, &format!("{before}{}", FAILED.replace("pytest", "pytest -x")), &[]);
        assert_changes(&green, &format!("{before}+ pytest\n{CANCELLED}"), &[]);
        assert_changes(&format!("{before}{after}{PASSED}"), &format!("{before}{FAILED}"), &[name]);
    }
}

#[test]
fn within_one_step_the_point_is_where_the_tests_ended() {
    let job = |log: String, end: &str| {
        let output = log.split_inclusive('\n').filter(|line| !line.starts_with("+ "));
        github(&[("./ci.sh", &(output.collect::<String>() + end))])
    };
    let red = job(venv() + FAILED, "##[error]Process completed with exit code 1.\n");
    assert_changes(&job(venv() + PASSED + &upgrade(), ""), &red, &[]);
    assert_changes(&job(venv() + &upgrade() + PASSED, ""), &red, &["six"]);
}

#[test]
fn a_change_before_the_failing_step_is_from_the_value_at_that_step() {
    let (green, red) = (venv() + PASSED + &upgrade(), venv().replace("1.16", "1.18") + FAILED);
    assert_changes(&green, &red, &["six"]);
    assert_eq!(diff(&green, &red)["changes"][0]["old"], "1.16.0");
}

#[test]
fn a_package_that_only_a_banner_names_is_not_removed_with_the_banner() {
    let install = format!("+ pip install pytest\n{}+ pytest\n", pip("pytest-8.3.5"));
    let header = "=== test session starts ===\nplatform linux -- Python 3.12.9, pytest-8.3.5, pluggy-1.5.0\n";
    let green = format!("{install}{header}=== 3 passed in 0.1s ===\n");
    assert_changes(&green, &format!("{install}ImportError while loading conftest 'c.py'.\n"), &[]);
    assert_changes(&green, &green.replace("1.5.0", "1.6.0"), &["pluggy"]);
}

#[test]
fn the_final_value_of_a_line_with_no_end_needs_another_line() {
    let packages = |log: &str| facts(&show(log), "python-package");
    assert_eq!(packages(venv().trim_end()), ["idna 3.7", "six 1.16.0"]);
    assert_eq!(packages(venv().trim_end_matches("6.0\n")), ["idna 3.7", "six"]);
    assert_eq!(packages("Successfully installed idna-3.7 six-1.16.0"), ["idna 3.7", "six"]);
    assert_eq!(show((venv() + FAILED).trim_end())["outcome"], "failure");
}

#[test]
fn a_cut_within_a_second_install_or_configure_changes_nothing() {
    let apt = "+ apt-get install jq\nSetting up jq (1.6-2) ...\n";
    let builds = [
        (venv(), upgrade()),
        (CMAKE.into(), CMAKE.replace("FAST=1", "FAST=2").replace("1.2.13", "1.3")),
        (apt.into(), apt.replace("jq", "zip")),
    ];
    for (first, second) in builds {
        for end in (1..second.len()).step_by(7) {
            let cut = first.clone() + &second[..end];
            assert!(claimed(&diff(&(first.clone() + &second), &cut)).is_empty(), "{cut}");
        }
    }
}

#[test]
fn toxs_log_folder_is_one_job() {
    let scratch = Scratch::new();
    for (folder, version, tests) in [("green", "1.16.0", PASSED), ("red", "1.17.0", FAILED)] {
        scratch
            .write(&format!("{folder}/2-install_deps.log"), pip(&format!("six-{version}")))
            .write(&format!("{folder}/10-commands[0].log"), tests);
    }
    let report = scratch.run(["diff", "green", "red", "--format", "json"]).json();
    assert_eq!(report["suspects"][0]["name"], "six");
}

#[test]
fn a_row_that_is_cut_before_its_channel_has_none() {
    let list = "+ conda list\n# packages in environment at /opt/conda:\n#\n\
                # Name  Version  Build  Channel\nzlib  1.3.1  h4ab18f5_1  conda-forge\n";
    assert_changes(list, list.trim_end_matches("conda-forge\n"), &[]);
    assert_eq!(claimed(&diff(list, &list.replace("conda-forge", ""))), ["zlib"]);
}

#[test]
fn a_conflict_that_names_the_new_version_does_not_hide_the_old() {
    let start = format!("+ pip install -U six\n{SATISFIED}Collecting six\n");
    let conflict = "a 1.0 requires six<1.17, but you have six 1.17.0 which is incompatible.";
    let end = format!(
        "Installing collected packages: six\n{conflict}\nSuccessfully installed six-1.17.0\n"
    );
    assert_changes(&(start.clone() + &end), &start, &[]);
}
