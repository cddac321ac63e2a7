//! `explain` against a log, a lock or nothing. `tests/sources/dates.rs` has a date and a link.

use crate::logs::{Report, failed, install, passed, step, strings, traceback};
use crate::support::Scratch;

const MISSING: &str = "ImportError: cannot import name 'Nib' from 'quill.parts'";

fn red(source: &str, exception: &str) -> String {
    let error = traceback(&[("/home/ci/project/app.py", source)], exception);
    failed(&(install("3.11.4", "quill-2.1.3 blotter-2.0") + &step("python app.py", &error)))
}

fn project(red: &str) -> Scratch {
    let scratch = Scratch::new();
    let green = passed(&(install("3.11.4", "quill-1.4 blotter-1.0") + &step("python app.py", "")));
    scratch.write("red.log", red).write("green.log", green);
    scratch.write("freeze.txt", "quill==1.4\nblotter==1.0\n");
    assert_eq!(scratch.run(["lock", "green.log", "-o", "green.lock"]).code, 0);
    scratch
}

fn explain(scratch: &Scratch, flags: &[&str]) -> Report {
    let run = scratch.run([&["explain", "red.log", "--format", "json"], flags].concat());
    assert_eq!(run.code, 0, "{run:?}");
    Report(run.json())
}

#[test]
fn a_log_a_lock_and_a_freeze_each_give_the_cause() {
    let scratch = project(&red("go()", MISSING));
    for (baseline, kind) in [("green.log", "log"), ("green.lock", "lock"), ("freeze.txt", "lock")] {
        let report = explain(&scratch, &["--baseline", baseline]);
        assert_eq!((report.first().as_str(), report.remedy()), ("likely quill", "quill==1.4"));
        assert_eq!(report.0["baseline"]["kind"], kind);
        assert_eq!(report.0["error"]["text"], MISSING);
        let diff = scratch.run(["diff", baseline, "red.log", "--format", "json"]).json();
        assert_eq!(diff["suspects"], report.0["suspects"]);
    }
}

#[test]
fn the_policy_file_names_the_lock() {
    let scratch = project(&red("go()", MISSING));
    scratch.write("builddrift.toml", "lock = \"green.lock\"\n");
    let run = scratch.run(["explain", "red.log"]);
    insta::assert_snapshot!(run.stdout, @r"
    red.log: failed in `python app.py`  line 16
      ImportError: cannot import name 'Nib' from 'quill.parts'  line 23

    Likely cause
      quill 1.4 → 2.1.3  line 15
        `quill.parts.Nib` is missing, and belongs to quill  line 23
        try: quill==1.4

    Compared with green.lock: 2 changes, which `builddrift diff` lists.
    ");
}

#[test]
fn with_nothing_to_compare_the_owner_is_possible_and_never_likely() {
    let scratch = project(&red("go()", MISSING));
    let report = explain(&scratch, &[]);
    assert_eq!(report.first(), "possible quill");
    assert_eq!(report.0["changes"], serde_json::json!([]));
    insta::assert_snapshot!(scratch.run(["explain", "red.log"]).stdout, @r"
    red.log: failed in `python app.py`  line 16
      ImportError: cannot import name 'Nib' from 'quill.parts'  line 23

    No clear cause
      With nothing to compare, no change is known. The error points at these

    Possible causes
      quill 2.1.3  line 15
        `quill.parts.Nib` is missing, and belongs to quill  line 23
        try: quill<2.1

    Compared with nothing.

    To see what changed, name a day on which it worked
      builddrift explain red.log --since '2 weeks ago'
    ");
}

#[test]
fn a_pinned_package_is_said_to_be_so_and_gets_no_other_pin() {
    let collecting = "Collecting quill==2.1.3 (from -r requirements.txt (line 1))\nSuccessfully";
    let scratch = project(&red("go()", MISSING).replace("Successfully", collecting));
    let suspect = &explain(&scratch, &[]).0["suspects"][0];
    let origin = strings(&suspect["origin"], "text");
    assert_eq!(origin[1], "it is pinned by requirements.txt, so it changed only if that did");
    assert!(suspect["remedy"].is_null());
}

#[test]
fn a_module_that_nothing_supplies_names_its_usual_package_unless_a_real_build_lacked_it_too() {
    let scratch = project(&red("import bs4", "ModuleNotFoundError: No module named 'bs4'"));
    let report = explain(&scratch, &[]);
    assert_eq!(report.first(), "possible beautifulsoup4");
    assert!(report.0["suspects"][0]["remedy"].is_null());
    assert_eq!(explain(&scratch, &["--baseline", "green.log"]).conclusion(), "not-environment");
}

#[test]
fn without_evidence_there_is_no_pin_but_a_command_that_would_find_out() {
    let scratch = project(&red("assert total == 3", "AssertionError"));
    let report = explain(&scratch, &["--baseline", "green.lock"]);
    let suspects = report.0["suspects"].as_array().unwrap();
    assert!(!suspects.is_empty() && suspects.iter().all(|suspect| suspect["remedy"].is_null()));
    assert_eq!(report.0["next_command"], "builddrift bisect green.lock red.log -- python app.py");
    let alone = explain(&scratch, &[]);
    assert_eq!(alone.first(), "");
    assert_eq!(alone.0["next_command"], "builddrift explain red.log --since '2 weeks ago'");
}

#[test]
fn a_command_from_the_log_stays_words() {
    let log = red("assert x", "AssertionError").replace("python app.py", "python app.py '$(id)'");
    let report = explain(&project(&log), &["--baseline", "green.lock"]);
    assert!(report.0["next_command"].as_str().unwrap().ends_with("-- python app.py '$(id)'"));
}

#[test]
fn an_error_in_a_build_environment_names_the_package_that_the_log_does_not_list() {
    let build = |last: &str| {
        let backend = "/tmp/pip-build-env-x/overlay/lib/python3.11/site-packages/kiln_core/api.py";
        let error = traceback(&[(backend, "run()"), (last, "raise Odd()")], "Odd: no table");
        let scratch = project(&failed(&step("pip install .", &error)));
        explain(&scratch, &["--baseline", "green.log"]).first()
    };
    let own_code = "/tmp/pip-build-env-x/overlay/lib/python3.11/site-packages/kiln_core/config.py";
    assert_eq!(build(own_code), "possible kiln-core");
    assert_eq!(build("/home/ci/project/setup.py"), "");
}

#[test]
fn any_answer_exits_with_0_and_a_bad_input_with_2() {
    let scratch = project(&red("go()", MISSING));
    let green = scratch.run(["explain", "green.log"]);
    assert_eq!(green.code, 0);
    assert!(green.stdout.contains("The build passed, so there is no error to explain."));
    for arguments in [
        &["explain", "absent.log"][..],
        &["explain", "red.log", "--baseline", "absent.lock"],
        &["explain", "red.log", "--since", "whenever"],
        &["explain", "red.log", "--since", "2999-01-01"],
        &["explain", "red.log", "--index-url", "nowhere"],
    ] {
        let run = scratch.run(arguments);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{run:?}");
    }
}

#[test]
fn a_traceback_alone_shows_which_packages_took_part() {
    let first = |frames: &[(&str, &str)], exception: &str| {
        let log = failed(&step("python app.py", &traceback(frames, exception)));
        explain(&project(&log), &[]).first()
    };
    let caller = [("/src/app.py", "import blotter"), ("@/blotter/core.py", "go()")];
    assert_eq!(first(&caller, MISSING), "possible quill");
    assert_eq!(first(&caller, "ValueError: no ink"), "possible blotter");
    // The project's own modules are no packages.
    assert_eq!(first(&[("/src/quill/app.py", "go()")], MISSING), "");
    assert_eq!(first(&caller[..1], &format!("{MISSING} (/src/quill/parts.py)")), "");
}

#[test]
fn an_exceptions_line_alone_is_an_input_however_it_is_quoted() {
    for quoted in [MISSING.to_owned(), format!("> {MISSING}"), format!("`{MISSING}`")] {
        let report = explain(
            &project(&format!(
                "Fresh installs now crash with\n{quoted}\n\nsince a release of this morning.\n"
            )),
            &[],
        );
        assert_eq!(
            (report.first().as_str(), &report.0["error"]["line"]),
            ("possible quill", &2.into())
        );
    }
    assert_eq!(project("> Note: it broke\n`make all`\n").run(["explain", "red.log"]).code, 2);
}

#[test]
fn a_quiet_log_is_explained_from_its_error_whatever_list_is_given() {
    let error = traceback(&[("/src/app.py", "go()")], MISSING);
    let log =
        failed(&(step("pip install -q -r requirements.txt", "") + &step("python app.py", &error)));
    let report = explain(&project(&log), &["--baseline", "freeze.txt"]);
    assert_eq!(report.first(), "possible quill");
    assert_eq!(report.0["next_command"], "builddrift capture");
}

#[test]
fn the_command_that_would_find_out_installs_the_project_if_the_build_did() {
    let built = "Obtaining file:///home/ci/project\nBuilding wheels for collected packages: desk\n  Building editable for desk (pyproject.toml): started\nSuccessfully built desk\nInstalling collected packages: desk\nSuccessfully installed desk-1.0";
    let log = red("assert x", "AssertionError")
        .replace("-r requirements.txt", "-e .")
        .replace("Successfully installed", built);
    let report = explain(&project(&log), &["--baseline", "green.lock"]);
    assert_eq!(
        report.0["next_command"],
        "builddrift bisect green.lock red.log --project . -- python app.py"
    );
}
