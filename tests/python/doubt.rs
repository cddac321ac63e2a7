//! Logs that show less than the whole install. What they lack is unknown, never removed.

use crate::support::diff;
use crate::{coverage, downgrades, packages, pip_installs};

/// The packages that a comparison calls added or removed.
fn claims(old: &str, new: &str) -> Vec<String> {
    let compared = diff(old, new);
    let changes = compared["changes"].as_array().unwrap().iter();
    changes
        .filter(|change| change["change"] == "added" || change["change"] == "removed")
        .map(|change| change["name"].as_str().unwrap().to_owned())
        .collect()
}

/// One step of GitHub Actions.
fn step(script: &str, output: &str) -> String {
    let title = script.lines().next().unwrap();
    format!("##[group]Run {title}\n{script}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}")
}

const FAILED: &str = "##[error]Process completed with exit code 1.\n";
const HAS_PIP: &str =
    "Requirement already satisfied: pip in /usr/local/lib/python3.12/site-packages (24.2)\n";

#[test]
fn a_step_that_fails_before_its_last_install_removes_nothing() {
    let script = "pip install ruff\n./fetch-data.sh\npip install -r docs.txt";
    let first = pip_installs("ruff-0.4.0");
    let old = step(script, &(first.clone() + &pip_installs("furo-2024.1.29")));
    assert_eq!(claims(&old, &step(script, &format!("{first}no such host\n{FAILED}"))), [""; 0]);
}

#[test]
fn a_step_that_fails_after_its_installs_has_shown_them_all() {
    let script = "pip install -U pip\npip install -e .\nmake html";
    let run = |list| format!("{HAS_PIP}Obtaining file:///src\n{}", pip_installs(list));
    let old = step(script, &run("arrow-1.2.0 six-1.16.0"));
    assert_eq!(claims(&old, &step(script, &(run("arrow-1.3.0") + FAILED))), ["six"]);
}

#[test]
fn an_install_in_a_branch_that_was_not_taken_hides_nothing() {
    let script = "pip install ruff\nif [ -f more.txt ]; then pip install -r more.txt; fi";
    let log = step(script, &pip_installs("ruff-0.4.0")) + &step("ruff check", FAILED);
    assert_eq!(coverage(&log), "complete");
}

#[test]
fn upgrading_pip_says_nothing_of_an_environment_that_came_from_a_cache() {
    let start = step("pip install -U pip", HAS_PIP);
    let old = start.clone() + &step("pip install -r r.txt", &pip_installs("arrow-1.3.0"));
    assert_eq!(claims(&old, &(start + &step("make test", "ok\n"))), [""; 0]);
}

#[test]
fn a_virtualenv_that_is_made_over_a_cached_one_is_not_empty() {
    let made = "$ python -m venv .venv && . .venv/bin/activate\n";
    for rest in [
        "$ uv pip install -r r.txt\nAudited 31 packages in 4ms\n".to_owned(),
        "$ poetry install\nNo dependencies to install or update\n".to_owned(),
        "$ poetry install\nPackage operations: 0 installs, 1 update, 0 removals\n  - Updating rich (13.6.0 -> 13.7.0)\n".to_owned(),
        format!("$ pip install rich\n{}$ pytest\nplatform linux -- Python 3.12.1, pytest-8.1.0\n", pip_installs("rich-13.7.0")),
    ] {
        assert_eq!(coverage(&format!("{made}{rest}")), "preexisting", "{rest}");
    }
}

#[test]
fn uv_counts_what_it_found_in_place() {
    let log = format!(
        "$ pip install uv\n{}$ uv pip install --system -r r.txt\nResolved 9 packages in 3ms\nInstalled 1 package in 1ms\n + rich==13.7.0\n",
        pip_installs("uv-0.5.0")
    );
    assert_eq!(coverage(&log), "preexisting");
}

#[test]
fn poetrys_cached_virtualenv_is_not_the_one_that_holds_poetry() {
    let log = |notice: &str| {
        format!(
            "$ pip install poetry\n{}$ poetry install\n{notice}Package operations: 1 install, 0 updates, 0 removals\n  - Installing idna (3.4)\n",
            pip_installs("poetry-1.8.2 urllib3-2.2.0")
        )
    };
    assert_eq!(packages(&log("")), ["idna 3.4", "default: poetry 1.8.2", "default: urllib3 2.2.0"]);
    let shared = log("Skipping virtualenv creation, as specified in config file.\n");
    assert_eq!(packages(&shared), ["idna 3.4", "poetry 1.8.2", "urllib3 2.2.0"]);
}

#[test]
fn a_trace_does_not_show_that_output_went_to_a_file() {
    let start = format!("+ pip install six\n{}", pip_installs("six-1.16.0"));
    assert_eq!(coverage(&format!("{start}+ pip install -r r.txt\n+ make\n")), "quiet");
    assert_eq!(coverage(&format!("{start}+ pip uninstall -y nose\n+ make\n")), "complete");
}

#[test]
fn a_quiet_command_unsettles_the_packages_that_it_names() {
    let after = |command: &str| {
        packages(&format!("{}$ {command}\n$ make\n", pip_installs("arrow-1.3.0 six-1.16.0")))
    };
    assert_eq!(after("pip install -q 'arrow<1' 'six>=1'"), ["arrow", "six 1.16.0"]);
    assert_eq!(after("pip install -qU six"), ["arrow 1.3.0", "six"]);
    assert_eq!(after("pip uninstall -qy six"), ["arrow 1.3.0"]);
}

#[test]
fn a_listing_that_is_cut_or_filtered_removes_nothing() {
    let installed = pip_installs("arrow-1.3.0 idna-3.7 rich-13.7.0 six-1.16.0");
    for listing in ["arrow==1.3.0\nidna==3.7\nrich==13.7.0\n", "six==1.16.0\n"] {
        assert_eq!(claims(&installed, &format!("{installed}+ pip freeze\n{listing}")), [""; 0]);
    }
}

#[test]
fn a_listing_of_another_environment_replaces_nothing() {
    let log = format!(
        "$ python -m venv env && . env/bin/activate && pip install arrow six\n{}$ pip freeze\npipx==1.5.0\nsix==1.15.0\nuserpath==1.9.2\n",
        pip_installs("arrow-1.3.0 idna-3.7 six-1.16.0")
    );
    let found = packages(&log);
    assert!(found.contains(&"six 1.16.0".to_owned()), "{found:?}");
    assert!(found.contains(&"default: six 1.15.0".to_owned()), "{found:?}");
    assert!(downgrades(&log).is_empty());
}

#[test]
fn a_log_that_starts_within_an_install_is_clipped() {
    let kept = "Requirement already satisfied: six in /usr/lib/python3/dist-packages (from arrow) (1.16.0)\n";
    assert_eq!(coverage(kept), "clipped");
    let fetched = "Collecting six\nInstalling collected packages: six, arrow\nSuccessfully installed arrow-1.3.0 six-1.16.0\n";
    assert_eq!(coverage(fetched), "clipped");
}

#[test]
fn one_step_of_a_build_says_nothing_of_the_steps_before_it() {
    let earlier = step("pip install ruff", &pip_installs("ruff-0.4.0"));
    let old = earlier + &step("pip install arrow", &pip_installs("arrow-1.2.0 six-1.16.0"));
    let new = step("pip install arrow", &pip_installs("arrow-1.3.0"));
    assert_eq!(claims(&old, &new), ["six"]);
    assert_eq!(claims(&new, &old), ["six"]);
}

#[test]
fn what_the_machine_came_with_is_not_added_by_listing_it() {
    let old = step("pip install six", &pip_installs("six-1.16.0"));
    let output =
        pip_installs("arrow-1.3.0 six-1.16.0") + "arrow==1.3.0\npipx==1.5.0\nsix==1.16.0\n";
    let new = step("pip install six\npip freeze", &output);
    assert_eq!(claims(&old, &new), ["arrow"]);
}

#[test]
fn an_unsorted_requirements_file_is_not_the_listing_that_follows_it() {
    let script = "cat requirements.txt\npip install -r requirements.txt\npip freeze";
    let file = "six==1.16.0\nrich>=13\narrow==1.3.0\n\nwincertstore==0.2 ; os_name == 'nt'\n";
    let listing = "arrow==1.3.0\npipx==1.5.0\nsix==1.16.0\n";
    let log = step(script, &format!("{file}{}{listing}", pip_installs("arrow-1.3.0 six-1.16.0")));
    assert_eq!(packages(&log), ["arrow 1.3.0", "pipx 1.5.0", "six 1.16.0"]);
    let failed = format!("{file}ERROR: No matching distribution found for rich>=13\n{FAILED}");
    assert_eq!(packages(&step(script, &failed)), [""; 0]);
}
