//! The first real error of a failure, in each form that tools print it.

use serde_json::{Value, json};

use crate::logs::{SITE, broken, compare, failed, install, passed, step, traceback};
use crate::support::{Scratch, show};

fn error_of(output: &str) -> String {
    broken("quill-1.0", "quill-1.0", output).error().to_owned()
}

#[test]
fn each_form_of_error_is_found_among_noise() {
    for (output, error) in [
        (
            "[1/2] Building CXX object a.o\nFAILED: a.o\nc++ -Werror -c a.cpp\n/src/a.cpp:4:9: error: no such thing\n    4 | int x = y;\nninja: build stopped: subcommand failed.",
            "a.cpp:4: error: no such thing",
        ),
        (
            r"C:\src\a.cpp(12,3): error C2065: 'y': undeclared identifier",
            "a.cpp:12: error C2065: 'y': undeclared identifier",
        ),
        (
            "/src/k.cu(8): error: identifier \"y\" is undefined",
            "k.cu:8: error: identifier \"y\" is undefined",
        ),
        (
            "error[E0308]: mismatched types\n --> src/a.rs:4:9\n  |\n4 |     1\n  |     ^ expected `()`\n\nerror: aborting",
            "a.rs:4: error[E0308]: mismatched types",
        ),
        ("src/a.rs:4:9: error[E0308]: mismatched types", "a.rs:4: error[E0308]: mismatched types"),
        ("nvcc fatal   : Unknown option '-x9'", "nvcc fatal: Unknown option '-x9'"),
        (
            "/usr/bin/ld: a.o: in function `main':\na.c:(.text+0x5): undefined reference to `frob'\ncollect2: error: ld returned 1 exit status\nmake: *** [Makefile:9: all] Error 2",
            "ld: undefined reference to `frob'",
        ),
        (
            "CMake Error at CMakeLists.txt:9 (message):\n  The widget library is\n  too old.\n\n  Get another.\n\n-- Configuring incomplete, errors occurred!",
            "CMakeLists.txt:9: CMake Error: The widget library is too old.",
        ),
        ("Theme error:\nno theme named 'plain' found", "Theme error: no theme named 'plain' found"),
        (
            "ERROR    -  Config value 'nav': too deep\nAborted with 1 configuration errors!",
            "ERROR: Config value 'nav': too deep",
        ),
        (
            "./run.sh: line 3: doxygen: command not found",
            "./run.sh: line 3: doxygen: command not found",
        ),
        ("checking 4 files\napp.py:3:1: E999 too clever\n1 problem", "app.py:3:1: E999 too clever"),
        ("FAILED tests/test_a.py::test_b - KeyError: 'x'\n1 failed in 0.1s", "KeyError: 'x'"),
    ] {
        assert_eq!(error_of(output), error);
    }
}

#[test]
fn a_chain_gives_its_root_and_what_it_was_raised_as() {
    let output = traceback(&[("app.py", "load()")], "KeyError: 'depth'")
        + "\n\nThe above exception was the direct cause of the following exception:\n\n"
        + &traceback(&[("app.py", "raise Broken")], "app.Broken: cannot start");
    let report = broken("quill-1.0", "quill-1.0", &output);
    assert_eq!(report.error(), "KeyError: 'depth'");
    assert_eq!(report.behaviour()["failure"]["raised_as"]["text"], "app.Broken: cannot start");
    assert_eq!(report.behaviour()["failure"]["step"]["text"], "python app.py");
}

#[test]
fn a_lookup_that_was_only_tried_is_not_the_error() {
    let output = traceback(&[("app.py", "file.fileno()")], "AttributeError: no fileno")
        + "\n\nDuring handling of the above exception, another exception occurred:\n\n"
        + &traceback(&[("app.py", "file.write(data)")], "OSError: cannot write");
    assert_eq!(error_of(&output), "OSError: cannot write");
}

#[test]
fn a_traceback_that_an_installer_wrapped_keeps_its_frames() {
    let output = format!(
        "  × Failed to build `demo`\n      Traceback (most recent call last):\n        File\n      \
         \"{SITE}/quill/pen.py\",\n      line 8, in dip\n          raise OSError(text)\n      OSError: dry"
    );
    let report = broken("quill-1.0 blotter-1.0", "quill-1.1 blotter-2.0", &output);
    assert_eq!((report.error(), report.first().as_str()), ("OSError: dry", "possible quill"));
}

#[test]
fn a_script_is_ended_by_its_last_traceback() {
    let output = traceback(&[("app.py", "probe()")], "OSError: no cache, carrying on")
        + "\n\nworking\n"
        + &traceback(&[("main.py", "save()")], "ValueError: too many rows");
    assert_eq!(error_of(&output), "ValueError: too many rows");
}

#[test]
fn source_that_a_report_quotes_is_no_symptom() {
    let report = "_____ test_parse _____\n\n    def test_parse():\n        text = \"\"\"\n    a.c:1:1: warning: quoted\n    \"\"\"\n>       parse(text)\nE       ValueError: bad\n\ntests/test_a.py:9: ValueError\n=== 1 failed in 0.1s ===";
    assert_eq!(broken("quill-1.0", "quill-1.0", report).symptoms(), ["new 1 ValueError: bad"]);
}

#[test]
fn an_error_that_the_old_build_survived_is_not_the_failure() {
    let harmless = "ERROR: cannot write the cache in /tmp/a1b2\n";
    let old = passed(&step("make docs", harmless));
    let new =
        failed(&step("make docs", &(harmless.replace("a1b2", "c3d4") + "ERROR: no such page")));
    assert_eq!(compare(&old, &new).error(), "ERROR: no such page");
}

#[test]
fn a_stage_has_the_error_of_the_step_that_builds_it() {
    let build = |ending: &str| step("docker build .", &format!("#5 [app 2/2] RUN make\n{ending}"));
    let ending = "#5 0.412 a.c:1:1: error: stray token\n#5 ERROR: process \"/bin/sh -c make\" did not complete successfully: exit code: 2";
    let report = compare(&passed(&build("#5 DONE 0.5s")), &failed(&build(ending)));
    assert_eq!(report.error(), "a.c:1: error: stray token");
}

#[test]
fn the_error_leads_every_report_whatever_the_old_input_is() {
    let red = failed(&(install("3.11.4", "quill-2.0") + &step("./check", "error: no ink")));
    let scratch = Scratch::new();
    scratch.write("red.log", &red).write("freeze.txt", "quill==1.0\n");
    scratch.write("green.log", passed(&install("3.11.4", "quill-1.0")));
    let line = red.lines().position(|line| line == "error: no ink").unwrap() + 1;
    for command in ["show red.log", "diff green.log red.log", "diff freeze.txt red.log"] {
        let json = scratch.run(command.split(' ').chain(["--format", "json"])).json();
        assert_eq!(json["error"], json!({ "text": "error: no ink", "line": line }), "{command}");
        let text = scratch.run(command.split(' ')).stdout;
        assert!(text.lines().take(4).any(|line| line.contains("error: no ink")), "{text}");
    }
    let mended = scratch.run(["diff", "red.log", "green.log", "--format", "json"]).json();
    assert_eq!(mended.get("error"), Some(&Value::Null));
}

#[test]
fn the_error_of_a_tool_with_no_reader_is_found_by_its_shape() {
    for case in include_str!("shapes.txt").split("\n@@@ ").skip(1) {
        let (command, output) = case.split_once('\n').unwrap();
        let log = failed(&step(command, output));
        let error = &show(log.replace('»', ""))["error"];
        let line = log.lines().nth(error["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(line.starts_with('»'), "{command}: {error}");
    }
}

#[test]
fn names_quotations_and_closing_lines_give_way_to_the_error() {
    for (output, error) in [
        (
            "t2-errors.sh ... ok\nevent 7 does not match the schema",
            "event 7 does not match the schema",
        ),
        (
            "would reformat a.py\n@@ -3,2 +3,2 @@\n-  log( 'error: failure' )\n+  log('error: failure')",
            "would reformat a.py",
        ),
        (
            "ImportError: Failed to import test module: t\n  File \"t.py\", line 1, in <module>\nImportError: no ink",
            "ImportError: no ink",
        ),
        (
            "___ test_a ___\nE   subprocess.CalledProcessError: Command 'ink' returned non-zero exit status 1.\n\nt.py:9: CalledProcessError\n= 1 failed in 0.1s =",
            "subprocess.CalledProcessError: Command 'ink' returned non-zero exit status 1.",
        ),
        (
            "CMake Error at a.cmake:1 (message):\n    Command failed: ink\n\nCall Stack (most recent call first):\n  b.cmake:2 (run)\n\nerror: building ink failed with: BUILD_FAILED",
            "a.cmake:1: CMake Error: Command failed: ink",
        ),
        (
            "CMake Warning (author) at a.cmake:1 (message):\n  hm\nCMake Deprecation Error at a.cmake:2 (message):\n  old",
            "a.cmake:2: CMake Deprecation Error: old",
        ),
        (
            "ERROR: test_a (t.T)\n  File \"t.py\", line 1, in test_a\nCalledProcessError: ink returned non-zero exit status 1.\n\nFAILED (errors=1)",
            "CalledProcessError: ink returned non-zero exit status 1.",
        ),
        (
            "error: Failed to fetch `ink`\n  Caused by: no route",
            "error: Failed to fetch `ink`: no route",
        ),
        (
            "CMake Error (deprecated) at a.cmake:2 (message):\n  old",
            "a.cmake:2: CMake Deprecation Error: old",
        ),
        (
            "error: No solution found when resolving dependencies\n  cause: Because ink<1 is gone",
            "error: Because ink<1 is gone",
        ),
        (
            "  × No solution found when resolving dependencies:\n  ╰─▶ Because ink<1 is gone",
            "error: Because ink<1 is gone",
        ),
    ] {
        assert_eq!(error_of(output), error);
    }
}

#[test]
fn an_error_is_cited_in_the_step_that_failed_of_it() {
    let log = failed(&(step("./prepare", "E: no mirror") + &step("./build", "E: no mirror")));
    assert_eq!(show(log)["error"]["line"], 10);
}

#[test]
fn a_failed_test_is_found_long_before_the_end() {
    let output = "not ok 3 totals\n  Error: wanted 4\n".to_owned() + &"ok 4 other\n".repeat(900);
    assert_eq!(error_of(&output), "Error: wanted 4");
}

#[test]
fn a_traceback_behind_a_prefix_gives_its_frames() {
    let plain =
        traceback(&[("app.py", "run()"), ("@/quill/pen.py", "raise OSError")], "OSError: dry");
    let prefixes = [
        "INTERNALERROR> ",
        "E   ",
        "[rank0]: ",
        "web-1  | ",
        "(Worker pid=71) ",
        "ERROR 10:00:0# [a.py:9] ",
    ];
    for (title, prefix) in prefixes
        .map(|it| ("", it))
        .into_iter()
        .chain([("___ test_a ___\nE       RuntimeError: the worker said:\n", "E       ")])
    {
        let lines = plain.lines().zip(0..);
        let lines =
            lines.map(|(line, n)| format!("{}{line}\n", prefix.replace('#', &n.to_string())));
        let output = title.to_owned() + &lines.collect::<String>();
        let report = broken("quill-1.0 blotter-1.0", "quill-1.1 blotter-2.0", &output);
        assert_eq!(
            (report.error(), report.first().as_str()),
            ("OSError: dry", "possible quill"),
            "{output}"
        );
    }
}
