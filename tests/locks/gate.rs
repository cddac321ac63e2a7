//! What `check` fails, warns of and lets through when there is no policy file.

use crate::*;

fn one(kind: &str, old: &str, new: &str) -> String {
    judged(&pair(lock_of(&[(kind, old)]), lock_of(&[(kind, new)])), &[])
}

#[test]
fn what_the_project_chooses_fails_and_what_the_host_moves_warns() {
    for (kind, name, expected) in [
        ("python-package", "six", "drift !six"),
        ("conda-package", "zlib", "drift !zlib"),
        ("tool", "cmake", "drift !cmake"),
        ("compiler", "CXX", "drift !CXX"),
        ("cmake-option", "LEVEL", "drift !LEVEL"),
        ("cmake-package", "ZLIB", "drift !ZLIB"),
        ("tool", "git", "pass ?git"),
        ("python-package", "setuptools", "pass ?setuptools"),
        ("system-package", "libc6", "pass ?libc6"),
        ("platform", "os", "pass ?os"),
        ("cmake-check", "HAVE_X", "pass ?HAVE_X"),
    ] {
        assert_eq!(one(kind, &format!("{name} = '1.0'"), &format!("{name} = '2.0'")), expected);
    }
    assert_eq!(one("gpu-target", "gfx90a = true", "gfx942 = true"), "drift !gfx90a !gfx942");
}

#[test]
fn a_pinned_setuptools_fails() {
    assert_eq!(
        judged(&pair("setuptools==69.0.0\n", pip_log("setuptools-70.0.0")), &[]),
        "drift !setuptools"
    );
}

#[test]
fn run_numbers_commits_and_the_own_version_are_never_drift() {
    for (name, old, new, expected) in [
        ("APP_BUILD_NUMBER", "41", "42", "pass"),
        ("GIT_COMMIT", "1a2b3c4d", "9f8e7d6c", "pass"),
        ("SKBUILD_PROJECT_VERSION", "1.0", "1.1", "pass"),
        ("FMT_GIT_COMMIT", "1a2b3c4d", "9f8e7d6c", "drift !FMT_GIT_COMMIT"),
        ("USE_BUILD_ID", "ON", "OFF", "drift !USE_BUILD_ID"),
    ] {
        assert_eq!(
            one("cmake-option", &format!("{name} = '{old}'"), &format!("{name} = '{new}'")),
            expected
        );
    }
    let own = |version| format!("app = {{ version = '{version}', source = 'project' }}");
    assert_eq!(one("python-package", &own("1.0"), &own("2.0")), "pass");
}

#[test]
fn a_banner_is_judged_once_as_its_package() {
    let both = |fact| lock_of(&[("tool", fact), ("python-package", fact)]);
    let scratch = pair(both("sphinx = '7.3.7'"), both("sphinx = '8.1.3'"));
    assert_eq!(judged(&scratch, &[]), "drift !sphinx");
    assert_eq!(judged(&scratch, &["--ignore", "python-package/sphinx"]), "pass");
    assert_eq!(judged(&pair(both("sphinx = '7.3.7'"), pip_log("sphinx-7.3.7")), &[]), "pass");
}

#[test]
fn python_is_compared_as_far_as_both_state_it() {
    let under = |python: &str| {
        lock_of(&[("python-package", "six = '1.16.0'")])
            .replace("role", &format!("python = '{python}'\nrole"))
    };
    assert_eq!(judged(&pair(under("3.11.7"), under("3.11")), &[]), "pass");
    assert_eq!(judged(&pair(under("3.11.7"), under("3.12")), &[]), "drift !python");
    assert_eq!(one("tool", "python = '3.1'", "python = '3.11'"), "drift !python");
}

#[test]
fn what_the_build_does_not_show_is_unverified_and_drift_outranks_it() {
    let lock = lock_of(&[
        ("tool", "git = '2.40'"),
        ("compiler", "C = 'GNU 12.2.0'"),
        ("python-package", "six = '1.16.0'"),
    ]);
    let scratch = pair(&lock, pip_log("six-1.16.0"));
    assert_eq!(judged(&scratch, &[]), "unverified !C");
    assert!(check(&scratch, &[]).stdout.starts_with("unverified: "));
    assert_eq!(judged(&scratch, &["--allow-unverified"]), "pass ?C");
    assert_eq!(judged(&scratch, &["--only", "python-package/*"]), "pass");
    assert_eq!(judged(&pair(&lock, pip_log("six-1.17.0")), &[]), "drift !C !six");
}

#[test]
fn a_build_cut_short_never_passes_a_lock_for_many_platforms() {
    let scratch =
        pair(read_fixture("inventories/uv.lock"), read_fixture("python/cut-off/build.log"));
    assert!(judged(&scratch, &["--only", "click"]).starts_with("unverified !click"));
}

#[test]
fn a_check_that_compared_nothing_is_no_pass() {
    let scratch = pair(lock_of(&[("compiler", "C = 'GNU 12.2.0'")]), "six==1.16.0\n");
    assert_eq!(judged(&scratch, &[]), "unverified !(all)");
    let scratch = pair(pip_log("six-1.16.0"), pip_log("six-1.17.0"));
    assert_eq!(judged(&scratch, &["--only", "sxi"]), "unverified !(all)");
}

#[test]
fn kinds_that_an_input_cannot_know_are_skipped_with_a_note() {
    let scratch = pair(
        lock_of(&[("compiler", "C = 'GNU 12.2.0'"), ("python-package", "six = '1.16.0'")]),
        "six==1.16.0\n",
    );
    assert_eq!(judged(&scratch, &[]), "pass");
    assert_has(&check(&scratch, &[]).stdout, "Skipped, as new cannot know them: compilers.");
}

#[test]
fn flags_cover_the_simple_cases() {
    let scratch =
        pair(pip_log("a-1.0.0 b-1.0.0 c-1.0.0 py_thing-1.0"), pip_log("a-1.0.1 b-1.1.0 c-2.0.0"));
    for (flags, expected) in [
        (&[][..], "drift !a !b !c !py-thing"),
        (&["--allow", "patch"], "drift !b !c !py-thing"),
        (&["--allow", "minor"], "drift !c !py-thing"),
        (&["--allow", "any"], "pass"),
        (&["--ignore", "Py_Thing", "--ignore", "python-package/[ab]"], "drift !c"),
        (&["--only", "py*"], "drift !py-thing"),
    ] {
        assert_eq!(judged(&scratch, flags), expected, "{flags:?}");
    }
    assert_refused(&check(&scratch, &["--only", "[a"]), "is no glob");
    assert_refused(&check(&scratch, &["--only", &"*?".repeat(101)]), "at most 200 bytes");
    let deepest = format!("{}{}", "{".repeat(99) + "a", "}".repeat(99));
    assert_ne!(check(&scratch, &["--only", &deepest]).code, 101);
}

#[test]
fn another_build_of_one_version_is_no_patch() {
    let scratch = pair(pip_log("torch-2.3.0+rocm6.0"), pip_log("torch-2.3.0+cpu"));
    assert_eq!(judged(&scratch, &["--allow", "minor"]), "drift !torch");
}

#[test]
fn the_same_environment_passes() {
    let log = |name| read_fixture(&format!("pairs/control-same-environment/{name}.log"));
    assert_eq!(judged(&pair(log("old"), log("new")), &[]), "pass");
}

#[test]
fn with_no_lock_and_no_policy_it_says_how_to_make_one() {
    assert_refused(&pair("", pip_log("six-1.16.0")).run(["check", "new"]), "builddrift lock BUILD");
}

#[test]
fn a_command_that_chooses_another_python_is_drift() {
    for script in [
        "+ uv venv -q --python 3.X\n+ uv pip install six\nInstalled 1 package in 2ms\n + six==1.16.0\n",
        "+ conda create -q -y -n ci python=3.X\n+ conda activate ci\n+ pip install six\nSuccessfully installed six-1.16.0\n",
        "+ poetry env use 3.X\n+ poetry install\nPackage operations: 1 install, 0 updates, 0 removals\n\n  - Installing six (1.16.0)\n+ true\n",
        "+ pip install six\nSuccessfully installed six-1.16.0\n+ python3.X -m pytest -q\n1 passed in 0.01s\n",
    ] {
        let [old, new] = ["11", "12"].map(|minor| script.replace('X', minor));
        let only = ["--only", "python"];
        assert_eq!(judged(&pair(&old, &new), &only), "drift !python", "{script}");
        assert_eq!(judged(&pair(&old, &old), &["--only", "six"]), "pass", "{script}");
    }
}

#[test]
fn a_later_install_by_uv_goes_to_the_projects_virtualenv() {
    let installed = |version| {
        format!("Resolved 1 package in 1ms\nInstalled 1 package in 1ms\n + six=={version}\n")
    };
    let locked = format!(
        "+ uv venv\nCreating virtual environment at: .venv\n+ uv pip install six\n{}",
        installed("1.16.0")
    );
    let then =
        |more: &str| judged(&pair(&locked, format!("{locked}{more}+ true\n")), &["--only", "six"]);
    let second = "+ uv venv lint\nCreating virtual environment at: lint\n";
    assert_eq!(then(second), "pass");
    assert_eq!(
        then(&format!("{second}+ uv pip install -U six\n{}", installed("1.17.0"))),
        "drift !six"
    );
    let quietly = locked.replace("venv\nCreating virtual environment at: .venv", "venv -q");
    let linted = format!(
        "{quietly}{second}+ uv pip install -p lint six\nUsing Python 3.11.7 environment at: lint\n{}+ true\n",
        installed("1.17.0")
    );
    assert_eq!(judged(&pair(&locked, linted), &["--only", "six"]), "pass");
    assert!(then("+ uv run -qU pytest\n").starts_with("unverified"));
}
