//! What reaches the installer, and which Python runs.

use serde_json::json;

use crate::workshop::{KILN_2_FAILS, Workshop, pip_log};
use crate::{assert_says, names, support};

#[test]
fn one_environment_is_reused_and_only_the_difference_is_installed() {
    let workshop = Workshop::new("clay==1.0 kiln==1.0", "clay==1.0 kiln==2.0");
    workshop.json(&[], KILN_2_FAILS);
    assert_eq!(workshop.installs(), ["clay==1.0 kiln==2.0", "kiln==1.0", "kiln==2.0"]);
    let calls = workshop.0.read("calls");
    assert_eq!(calls.matches("uv venv").count(), 1);
    assert_eq!(calls.matches("--no-deps --only-binary=:all:").count(), 3);
}

#[test]
fn urls_paths_options_and_the_project_never_reach_the_installer() {
    let others = "--index-url https://other.example/simple\n-e .\n\
        glaze @ https://files.example/glaze-1.0-py3-none-any.whl\npeg==1.0+a.zip";
    let workshop =
        Workshop::of_files(&format!("kiln==1.0\n{others}"), &format!("kiln==2.0\n{others}"));
    let report = workshop.json(&[], KILN_2_FAILS);
    assert_eq!(names(&report["cause"]), ["kiln"]);
    assert_eq!(names(&report["departures"]), ["glaze", "peg"]);
    assert_eq!(workshop.installs(), ["kiln==2.0", "kiln==1.0", "kiln==2.0"]);
    let calls = workshop.0.read("calls");
    assert!(!calls.contains("example") && !calls.contains("glaze"), "{calls}");
}

#[test]
fn the_project_is_installed_only_from_its_folder() {
    let log = |kiln: &str| {
        format!(
            "$ python -m venv .venv\n$ .venv/bin/pip install -e .\nObtaining file:///home/ci/pottery\n\
             Building wheels for collected packages: pottery\n  \
             Building editable for pottery (pyproject.toml): started\n\
             Successfully installed kiln-{kiln} pottery-{kiln}\n"
        )
    };
    let workshop = Workshop::of_files(&log("1.0"), &log("2.0"));
    assert_eq!(names(&workshop.json(&[], KILN_2_FAILS)["departures"]), ["pottery"]);
    assert!(names(&workshop.json(&["--project", "."], KILN_2_FAILS)["departures"]).is_empty());
    let calls = workshop.0.read("calls");
    assert!(calls.contains("--no-deps --editable=/") && !calls.contains("pottery=="), "{calls}");
}

#[test]
fn the_project_of_the_current_folder_is_not_fetched_though_a_listing_pins_it() {
    let workshop = Workshop::new("kiln==1.0 my-pots==0.1", "kiln==2.0 my-pots==0.2");
    workshop.0.write("pyproject.toml", "[project]\nname = 'My_Pots'\n");
    assert_eq!(names(&workshop.json(&[], KILN_2_FAILS)["departures"]), ["my-pots"]);
    assert!(!workshop.0.read("calls").contains("pots"));
}

#[test]
fn a_missing_wheel_names_allow_build() {
    let workshop = Workshop::new("clay==1.0 kiln==1.0", "clay==1.0 kiln==2.0");
    workshop.0.write("no-wheel", "kiln==1.0\n");
    let run = workshop.text(&[], KILN_2_FAILS);
    assert_eq!(run.code, 2);
    assert_says(&run.stderr, "uv cannot install kiln==1.0");
    assert_says(&run.stderr, "--allow-build");
    assert_says(&run.stdout, "No matching distribution");
    assert_eq!(names(&workshop.json(&["--allow-build"], KILN_2_FAILS)["cause"]), ["kiln"]);
}

#[test]
fn another_platforms_package_in_a_lock_is_left_out() {
    let lock = |kiln: &str| {
        let package = |name: &str, version: &str| {
            format!(
                "[[package]]\nname = \"{name}\"\nversion = \"{version}\"\n\
                 source = {{ registry = \"https://index.example/simple\" }}\n"
            )
        };
        let head = "version = 1\nrevision = 3\nrequires-python = \">=3.9\"\n";
        format!("{head}\n{}\n{}", package("kiln", kiln), package("winclay", "3.0"))
    };
    let workshop = Workshop::of_files(&lock("1.0"), &lock("2.0"));
    workshop.0.write("no-wheel", "winclay==3.0\n");
    let report = workshop.json(&[], KILN_2_FAILS);
    assert_eq!(
        (names(&report["cause"]), names(&report["departures"])),
        (vec!["kiln"], vec!["winclay"])
    );
}

#[test]
fn keep_leaves_the_cured_environment() {
    let workshop = Workshop::new("clay==1.0 kiln==1.0", "clay==2.0 kiln==2.0");
    let report = workshop.json(&["--keep"], KILN_2_FAILS);
    let packages =
        workshop.0.path(report["kept"].as_str().unwrap()).join("lib/python3.40/site-packages");
    assert!(
        packages.join("kiln-1.0.dist-info").is_dir()
            && packages.join("clay-2.0.dist-info").is_dir()
    );
}

fn two_pythons() -> Workshop {
    Workshop::of_files(&pip_log("3.41.0", "kiln-1.0", ""), &pip_log("3.42.0", "kiln-2.0", ""))
}

#[test]
fn a_changed_python_is_a_candidate_when_both_are_installed() {
    let workshop = two_pythons().install("python3.41").install("python3.42");
    let report = workshop.json(&[], "test -d \"$VIRTUAL_ENV/lib/python3.41\"");
    let cause = &report["cause"][0];
    assert_eq!(names(&report["cause"]), ["python"]);
    assert_eq!([&cause["kind"], &cause["old"], &cause["new"]], ["tool", "3.41.0", "3.42.0"]);
}

#[test]
fn another_python_stands_in_with_a_warning() {
    let run = two_pythons().text(&["--format", "json"], KILN_2_FAILS);
    assert_says(&run.stderr, "new.txt ran on Python 3.42.0; bisect uses 3.40.0");
    assert_eq!(names(&run.json()["not_rebuilt"]), ["python"]);
    let report = two_pythons().install("python3.42").json(&[], KILN_2_FAILS);
    assert_eq!(
        (&report["old_python"], &report["new_python"]),
        (&json!("3.42.0"), &json!("3.42.0"))
    );
}

#[test]
fn a_build_without_packages_is_refused() {
    let workshop = Workshop::of_files(
        "kiln==1.0",
        "$ cmake -B b\n-- The C compiler identification is GNU 12.2.0",
    );
    let run = workshop.text(&[], "false");
    assert_eq!((run.code, workshop.0.read("calls").as_str()), (2, ""));
    assert_says(&run.stderr, "new.txt shows no Python packages");
}

#[test]
fn a_program_that_is_not_the_environments_is_pointed_out() {
    let workshop = Workshop::new("kiln==1.0", "kiln==2.0").install("pytest");
    let run = |program| support::finish(workshop.bisect(&[]).arg(program)).stderr;
    assert_says(&run("pytest"), "bin/pytest is not in the rebuilt environment");
    assert_says(&run("pytset"), "there is no program `pytset`");
}
