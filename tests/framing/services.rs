//! What each CI service writes around a job.

use crate::support::{Scratch, facts, show};
use crate::wrap::{github_step, prefixed, stamped};
use crate::{options, outcome, packages, python_scopes};

const INSTALL: &str = "Successfully installed tomli-2.0.1\n";
const CLEANUP: &str = "Post job cleanup.\nCleaning up orphan processes\n";

#[test]
fn an_echoed_script_is_a_command_and_never_output() {
    let script =
        "cat <<EOF > notes\nSuccessfully installed ghost-1.0\nEOF\ncmake -B out \\\n  -DFAST=ON";
    let shown = show(github_step(script, INSTALL));
    assert_eq!(facts(&shown, "python-package"), ["tomli 2.0.1"]);
    let option = shown["facts"].as_array().unwrap().iter().find(|fact| fact["name"] == "FAST");
    assert_eq!(option.unwrap()["line"], 6);
}

#[test]
fn an_actions_inputs_are_not_output() {
    let log = "##[group]Run acme/notify@v2\nwith:\n  text: |\nSuccessfully installed ghost-1.0\n##[endgroup]\n";
    assert_eq!(packages(stamped(&format!("{log}{INSTALL}"))), ["tomli 2.0.1"]);
}

#[test]
fn a_group_that_a_script_titles_run_holds_output() {
    let log = format!("##[group]Run the installer\n{INSTALL}##[endgroup]\n");
    assert_eq!(packages(stamped(&log)), ["tomli 2.0.1"]);
}

#[test]
fn githubs_page_is_read_with_or_without_its_line_numbers() {
    let log = "Run cmake -B out -DFAST=ON\n  cmake -B out -DFAST=ON\n  echo\n  Successfully installed ghost-1.0\n  \
               shell: /usr/bin/bash -e {0}\n  env:\n    LANG: C\nSuccessfully installed tomli-2.0.1\n\
               Error: Process completed with exit code 2.\n";
    let numbered =
        (1..).zip(log.lines()).map(|(number, line)| format!("{number}\n{line}\n")).collect();
    for log in [log.to_owned(), numbered] {
        assert_eq!(options(&log), ["FAST ON"]);
        assert_eq!(packages(&log), ["tomli 2.0.1"]);
        assert_eq!(outcome(&log), "failure");
    }
}

#[test]
fn a_github_job_passes_unless_a_step_fails_or_is_cancelled() {
    let job = |output: &str| outcome(github_step("make", output) + &stamped(CLEANUP));
    assert_eq!(job(""), "success");
    assert_eq!(job("##[error]lint.py:3: line too long\n"), "success");
    assert_eq!(job("##[error]Process completed with exit code 2.\n"), "failure");
    assert_eq!(job("##[error]The operation was canceled.\n"), "cancelled");
    assert_eq!(
        job("##[group]Run acme/upload@v1\n##[endgroup]\n##[error]No files found\n"),
        "failure"
    );
    assert_eq!(outcome(stamped(&format!("##[error]No files found\n{CLEANUP}"))), "failure");
    assert_eq!(outcome(github_step("make", "compiling\n")), "unknown");
}

fn job(name: &str, output: &str) -> String {
    prefixed(
        &format!("{name}\tUNKNOWN STEP\t"),
        &(github_step("./ci.sh", output) + &stamped(CLEANUP)),
    )
}

#[test]
fn jobs_are_kept_apart_and_a_failed_one_beats_a_cancelled_one() {
    let old =
        job("old", "Successfully installed tomli-1.2.3\n##[error]The operation was canceled.\n");
    let new = job("new", &format!("{INSTALL}##[error]Process completed with exit code 1.\n"));
    let log = format!("{old}{new}");
    assert_eq!(packages(&log), ["tomli 2.0.1", "old: tomli 1.2.3"]);
    assert_eq!(outcome(&log), "failure");
    let picked = Scratch::new()
        .write("run.log", &log)
        .run(["show", "run.log", "--job", "old", "--format", "json"]);
    assert_eq!(picked.json()["outcome"], "cancelled");
}

#[test]
fn a_byte_order_mark_may_start_any_line_in_any_code_page() {
    for mark in ["\u{feff}", "ï»¿", "∩╗┐", "´╗┐"] {
        let log = format!("{}unit\tInstall\t{mark}{}", job("lint", ""), stamped(INSTALL));
        assert_eq!(packages(log), ["tomli 2.0.1"], "{mark}");
    }
}

#[test]
fn gitlab_joins_the_lines_that_its_runner_split() {
    let log = "2026-03-04T05:06:07.123456Z 01O Successfully installed tom\n\
               2026-03-04T05:06:07.123457Z 01O+li-2.0.1\n\
               2026-03-04T05:06:08.000000Z 00O \x1b[32;1mJob succeeded\x1b[0;m\n";
    assert_eq!(packages(log), ["tomli 2.0.1"]);
    assert_eq!(outcome(log), "success");
}

#[test]
fn a_collapsed_gitlab_script_does_more_than_its_first_line() {
    let log = format!("$ cat setup.cfg # collapsed multi-line command\n[metadata]\n{INSTALL}");
    assert_eq!(packages(log), ["tomli 2.0.1"]);
}

#[test]
fn a_clipped_log_is_a_gap() {
    for notice in [
        "Job's log exceeded limit of 4194304 bytes.",
        ".. (truncated) ...",
        "Skipping 1,024 KB.. Full Log",
    ] {
        assert_eq!(python_scopes(&format!("{INSTALL}{notice}\n")), ["default (clipped)"]);
    }
}

#[test]
fn the_services_verdict_outranks_the_programs_own() {
    let passed = "+ pytest\n=== 2 passed in 0.10s ===\n";
    let failed = "+ pytest\n=== 2 failed in 0.10s ===\n";
    for (output, verdict, expected) in [
        (failed, "Job succeeded", "success"),
        (passed, "ERROR: Job failed: exit code 1", "failure"),
        (passed, "ERROR: Job failed: canceled", "cancelled"),
        (failed, "Finished: SUCCESS", "success"),
        (passed, "Finished: UNSTABLE", "failure"),
        (passed, "Finished: ABORTED", "cancelled"),
        (failed, "Done. Your build exited with 0.", "success"),
        (passed, "Your build has been stopped.", "failure"),
        (passed, "🚨 Error: The command exited with status 2", "failure"),
        (passed, "##[error]Bash exited with code '1'.", "failure"),
        (failed, "##[section]Finishing: Finalize Job", "success"),
        (passed, "Exited with code exit status 1", "failure"),
        (passed, "[Container] 2026/03/04 05:06:07 Phase complete: BUILD State: FAILED", "failure"),
    ] {
        assert_eq!(outcome(format!("{output}{verdict}\n")), expected, "{verdict}");
    }
}

#[test]
fn azure_shows_a_script_before_it_runs_it_from_a_file() {
    let log = "##[section]Starting: List\nScript contents:\npip freeze\n==== Starting Command Output ====\n\
               [command]/usr/bin/bash /agent/_temp/0a1b.sh\ntomli==2.0.1\n##[section]Finishing: List\n";
    assert_eq!(packages(stamped(&log.replace("====", "========"))), ["tomli 2.0.1"]);
}

#[test]
fn parallel_jenkins_branches_are_jobs() {
    let log = "[Pipeline] [old] { (Branch: old)\n[Pipeline] [new] { (Branch: new)\n\
               [old] Successfully installed tomli-1.2.3\n[new] Successfully installed tomli-2.0.1\n";
    assert_eq!(packages(log), ["tomli 2.0.1", "old: tomli 1.2.3"]);
}

#[test]
fn read_the_docs_states_its_outcome_first_and_prints_files_that_say_nothing() {
    let log = |state: &str, success: &str| {
        format!(
            "Read the Docs build information\nBuild id: 7\nCommit: 0a1b2c3d\nDate: 2026-03-04T05:06:07.1Z\n\
             State: {state}\nSuccess: {success}\n\n\n[rtd-command-info] duration: 0, exit-code: 0\n\
             cat .readthedocs.yaml\nbuild:\n  os: \"ubuntu-24.04\"\n$ example\n{INSTALL}"
        )
    };
    let shown = show(log("finished", "True"));
    assert_eq!(shown["facts"].as_array().unwrap().len(), 1);
    assert_eq!(facts(&shown, "platform"), ["os ubuntu-24.04"]);
    assert_eq!((&shown["outcome"], &shown["commit"]), (&"success".into(), &"0a1b2c3d".into()));
    assert_eq!(outcome(log("finished", "False")), "failure");
    assert_eq!(outcome(log("cancelled", "False")), "cancelled");
    assert_eq!(outcome(log("building", "Unknown")), "unknown");
}

#[test]
fn therocks_end_record_has_the_exit_code_even_in_the_middle_of_a_line() {
    let log = |end: &str| {
        format!("BEGIN\t1770000000.5\nEXEC\t/src\tcmake -DFAST=ON .\n0.1\tworking{end}")
    };
    assert_eq!(options(log("\n")), ["FAST ON"]);
    assert_eq!(outcome(log("\n")), "unknown");
    assert_eq!(outcome(log("\nEND\t1770000001.5\t1.0\n")), "unknown");
    assert_eq!(outcome(log("\nEND\t1770000001.5\t1.0\t0\n")), "success");
    assert_eq!(outcome(log("END\t1770000001.5\t1.0\t-9\n")), "failure");
}

#[test]
fn labelled_subprojects_are_scopes_and_one_that_fails_fails_the_build() {
    let log = "-- The C compiler identification is GNU 13.2.0\n\
               [tiles configure] -- The C compiler identification is Clang 19.0.0\n\
               [fft configure] -- The C compiler identification is Clang 20.0.0\n\
               [tiles configure FAILED WITH CODE 1 in 2 seconds]\n[fft configure SUCCEEDED in 3 seconds]\n";
    let compilers = ["C GNU 13.2.0", "fft: C Clang 20.0.0", "tiles: C Clang 19.0.0"];
    assert_eq!(facts(&show(log), "compiler"), compilers);
    assert_eq!(outcome(log), "failure");
}

#[test]
fn rattler_builds_bars_are_taken_off() {
    let log = " ╭─ Running build for recipe: tiles-1.0\n │ │ + cmake -DFAST=ON .\n";
    assert_eq!(options(log), ["FAST ON"]);
}

#[test]
fn the_failed_step_is_the_jobs_last_command_and_not_its_cleanup() {
    for log in [
        "Running with gitlab-runner 18.0.0\n$ make\n$ ./check\nRunning after_script\n$ ./report\n\
         ERROR: Job failed: exit code 3\n",
        "[Pipeline] sh\n+ make\n+ ./check\n[Pipeline] { (Declarative: Post Actions)\n+ ./report\n\
         ERROR: script returned exit code 3\nFinished: FAILURE\n",
        "$ make\nThe command \"make\" exited with 0.\n$ ./check\nThe command \"./check\" exited with 3.\n\
         $ ./report\nDone. Your build exited with 1.\n",
    ] {
        let shown = Scratch::new().write("job.log", log).run(["show", "job.log"]).stdout;
        assert!(shown.contains("`./check`") && !shown.contains("./report"), "{shown}");
    }
}
