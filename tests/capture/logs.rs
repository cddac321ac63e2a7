//! A block, alone and beside what a log shows.

use crate::wrap::{RUNNERS, SAVES, SERVICES, github_step};
use crate::*;

const QUIET: &str = "$ python -m venv .venv\n$ .venv/bin/pip install -q -r requirements.txt\n";
const FAILURE: &str = "Traceback (most recent call last):\n  File \"/work/app/app.py\", line 1, in <module>\n    from werkzeug.urls import url_decode\nImportError: cannot import name 'url_decode' from 'werkzeug.urls' (/work/app/.venv/lib/python3.12/site-packages/werkzeug/urls.py)\n";

fn python(log: &str) -> Vec<String> {
    scopes(&show(log), "python-package")
}

fn stated(shown: &Value) -> Vec<String> {
    let facts = shown["facts"].as_array().unwrap().iter();
    let fields = |it: &Value| format!("{} {} {}", it["kind"], it["name"], it["value"]);
    let mut facts: Vec<String> = facts.map(fields).collect();
    facts.sort();
    facts
}

#[test]
fn the_frozen_capture_opens_whole() {
    let shown = show(read_frozen());
    let rows = read_frozen().lines().filter(|line| line.starts_with(char::is_numeric)).count();
    let count = |field: &str| shown[field].as_array().unwrap().len();
    assert_eq!((count("facts") + count("absent"), count("incomplete")), (rows, 0));
    assert_eq!(scopes(&shown, "python-package"), [".venv complete"]);
    assert_eq!(scopes(&shown, "conda-package"), ["libs complete"]);
    assert_eq!(facts(&shown, "compiler"), ["C GNU 12.2.0"]);
    assert_eq!(facts(&shown, "build-variable"), ["CFLAGS -O2  -DNAME=\"a b\""]);
    let fact = |name| shown["facts"].as_array().unwrap().iter().find(|it| it["name"] == name);
    assert_eq!(fact("app").unwrap()["source"], "project");
    assert_eq!(fact("python-dateutil").unwrap()["required_by"][0]["specifier"], ">=2");
    assert_eq!(fact("libzlib").unwrap()["channel"], "conda-forge");
}

#[test]
fn every_framing_and_way_of_saving_gives_the_same_facts() {
    let capture = read_frozen();
    let expected = stated(&show(&capture));
    let wrapped =
        RUNNERS.iter().chain(SERVICES).map(|(name, wrap)| (name, wrap(&capture).into_bytes()));
    let prefixes = ["web-1  | ", "remote: ", "box ci[412]: "];
    let wrapped =
        wrapped.chain(prefixes.iter().map(|it| (it, wrap::prefixed(it, &capture).into_bytes())));
    let saved = SAVES.iter().map(|(name, save)| (name, save(&capture)));
    for (name, log) in wrapped.chain(saved) {
        let shown = show(log);
        assert_eq!(
            (stated(&shown), &shown["incomplete"]),
            (expected.clone(), &Value::Array(vec![])),
            "{name}"
        );
    }
}

#[test]
fn it_completes_a_quiet_install_and_not_one_that_follows() {
    let block = venv(&["six 1.16.0"]);
    assert_eq!(python(QUIET), [".venv partial quiet"]);
    assert_eq!(python(&format!("{QUIET}$ builddrift capture\n{block}")), [".venv complete"]);
    assert_eq!(python(&format!("{QUIET}{block}{QUIET}")), [".venv partial quiet"]);
    let install = ".venv/bin/pip install -q idna";
    let step = |script: String| python(&github_step(&script, &block));
    assert_eq!(step(format!("{install}\nbuilddrift capture")), [".venv complete"]);
    assert_eq!(step(format!("builddrift capture\n{install}")), [".venv partial quiet"]);
}

#[test]
fn an_install_that_names_no_folder_went_to_the_active_environment() {
    let block = venv(&["six 1.16.0"]);
    assert_eq!(python(&format!("$ pip install -q six\n{block}")), [".venv complete"]);
    let inactive = format!("$ pip install -q six\n{}", block.replace(" active", ""));
    assert_eq!(python(&inactive), [".venv complete", "default partial quiet"]);
}

#[test]
fn what_the_log_installed_elsewhere_stays_apart() {
    let install = |name| format!("Collecting {name}\nSuccessfully installed {name}-1.16.0\n");
    let block = venv(&["six 1.16.0"]);
    assert_eq!(python(&(install("six") + &block)), [".venv complete"]);
    assert_eq!(python(&(install("tox") + &block)), [".venv complete", "default complete"]);
    let system = show(install("tox") + &block.replace("/work/app/.venv", "/usr"));
    assert_eq!(facts(&system, "python-package").len(), 2, "{system}");
}

#[test]
fn it_makes_up_for_a_cached_layer() {
    let log = |rows: &[&str]| {
        let capture = wrap::prefixed("#6 0.100 ", &venv(rows));
        format!(
            "#5 [2/3] RUN pip install six idna\n#5 CACHED\n\n#6 [3/3] RUN builddrift capture\n{capture}#6 DONE 0.2s\n"
        )
    };
    let diffed = diff(&log(&["idna 3.7", "six 1.16.0"]), &log(&["six 1.16.0"]));
    assert_eq!(changes(&diffed), ["idna removed"]);
}

#[test]
fn an_install_that_failed_removed_nothing() {
    let failed = "$ .venv/bin/pip install six nosuch\nCollecting six\nERROR: No matching distribution found for nosuch\n";
    let diffed =
        diff(&(QUIET.to_owned() + &venv(&["six 1.16.0"])), &(failed.to_owned() + &venv(&[])));
    assert_eq!(changes(&diffed), [""; 0]);
}

#[test]
fn it_leaves_the_error_and_the_outcome_alone_and_gives_the_cause() {
    let rows: Vec<String> = (0..300).map(|number| format!("lib{number} 1.0")).collect();
    let block = |version: &str| {
        let moved = format!("werkzeug {version} for=flask:>=2.0");
        venv(&[Vec::from_iter(rows.iter().map(String::as_str)), vec![&moved]].concat())
    };
    let red = format!("{QUIET}$ python app.py\n{FAILURE}$ builddrift capture\n{}", block("3.0.0"));
    let scratch = Scratch::new();
    scratch.write("red.log", red).write("green.txt", block("2.3.8"));
    let report =
        scratch.run(["explain", "red.log", "--baseline", "green.txt", "--format", "json"]).json();
    assert_eq!(report["new"]["outcome"], "failure");
    assert!(report["error"]["text"].as_str().unwrap().starts_with("ImportError"));
    assert_eq!(
        [&report["suspects"][0]["name"], &report["suspects"][0]["confidence"]],
        ["werkzeug", "likely"]
    );
    // A lock may have pinned it, for all that the disk says.
    for command in ["explain", "show"] {
        let text = scratch.run([command, "red.log"]).stdout;
        assert!(text.contains("werkzeug") && !text.contains("no requirement pins"), "{text}");
    }
}

#[test]
fn other_output_may_come_before_and_between_its_lines() {
    let block = venv(&["idna 3.7", "six 1.16.0"]).replace("1/six", "cmake version 3.28.1\n1/six");
    let shown = show(format!("waiting...{block}"));
    assert_eq!(scopes(&shown, "python-package"), [".venv complete"]);
    assert_eq!(facts(&shown, "tool"), ["cmake 3.28.1"]);
}

#[test]
fn a_banner_shows_what_ran_and_the_last_capture_what_else_was_there() {
    let tools = |rows| block(&[("tool", rows)]);
    let log =
        tools(&["make 4.2"]) + "cmake version 3.28.1\n" + &tools(&["cmake 3.25.1", "make 4.3"]);
    assert_eq!(facts(&show(log), "tool"), ["cmake 3.28.1", "make 4.3"]);
}

#[test]
fn a_quiet_configure_is_one_project_with_its_folder() {
    let log = |folder: &str, shared: &str| {
        let options = format!("cmake-option coverage=superset in={folder}/build source={folder}");
        let rows = [&*format!("SHARED {shared}"), &format!("DATA {folder}/data"), "TESTS ON"]
            .map(str::to_owned);
        let compilers = format!("compiler in={folder}/build");
        let capture = block(&[
            (&compilers, &["C \"GNU 12.2.0\""]),
            (&options, &rows.each_ref().map(String::as_str)),
        ]);
        format!("$ cmake -B build -DTESTS=ON > /dev/null\n{capture}")
    };
    assert_eq!(scopes(&show(log("/work/app", "ON")), "cmake-option"), ["default superset"]);
    assert_eq!(
        changes(&diff(&log("/work/app", "ON"), &log("/srv/ci/app", "OFF"))),
        ["SHARED changed"]
    );
}

#[test]
fn a_variable_that_changed_explains_an_error_about_its_flag() {
    let flags = |value: &str| block(&[("build-variable", &[&format!("CFLAGS {value}")])]);
    let red = "$ make\nmain.c:3:7: error: unused variable 'x' [-Werror=unused-variable]\nmake: *** [Makefile:2: all] Error 1\n";
    let diffed = diff(
        &format!("$ make\n{}", flags("absent")),
        &(red.to_owned() + &flags("\"-Wall -Werror\"")),
    );
    assert_eq!(changes(&diffed), ["CFLAGS added"]);
    assert_eq!(diffed["suspects"][0]["name"], "CFLAGS");
}

#[test]
fn a_python_package_that_conda_brought_is_one_suspect_and_condas() {
    let capture = |version: &str| {
        let rows: &[&str] = &[&format!("werkzeug {version} channel=conda-forge")];
        block(&[("conda-package coverage=complete in=/work/app/.venv", rows), (VENV, rows)])
    };
    let diffed = diff(&capture("2.3.8"), &(FAILURE.to_owned() + &capture("3.0.0")));
    let [suspect] = &diffed["suspects"].as_array().unwrap()[..] else { panic!("{diffed}") };
    assert_eq!([&suspect["kind"], &suspect["confidence"]], ["conda-package", "likely"]);
}
