//! BuildKit, the classic builder and Podman.

use crate::support::{diff, facts, show};
use crate::{options, outcome, packages, python_scopes};

const BUILDER: &str = "#5 [builder 2/2] RUN pip install build\n#5 1.2 Successfully installed build-1.2.1\n#5 DONE 2.0s\n";
const RUNTIME: &str = "#6 [stage-1 2/2] RUN pip install idna six\n#6 0.9 Successfully installed idna-3.7 six-1.16.0\n#6 DONE 1.0s\n";
const EXPORT: &str = "#9 exporting to image\n#9 exporting layers done\n#9 DONE 0.3s\n";

#[test]
fn interleaved_steps_are_read_apart_and_their_order_is_no_change() {
    let log = "#6 [stage-1 2/2] RUN pip install idna six\n#6 ...\n\n#5 [builder 2/2] RUN pip install build\n\
               #5 1.2 Successfully installed build-1.2.1\n#5 ...\n\n#6 [stage-1 2/2] RUN pip install idna six\n\
               #6 0.9 Successfully installed idna-3.7 six-1.16.0\n#6 DONE 1.0s\n#5 DONE 2.0s\n";
    assert_eq!(packages(log), ["idna 3.7", "six 1.16.0", "builder: build 1.2.1"]);
    assert_eq!(diff(log, &format!("{BUILDER}{RUNTIME}"))["changes"], serde_json::json!([]));
}

#[test]
fn a_cached_or_clipped_step_is_a_gap() {
    let cached = format!("#4 [stage-1 1/2] RUN pip install tomli\n#4 CACHED\n{RUNTIME}");
    assert_eq!(python_scopes(&cached), ["stage-1 (cached)"]);
    let clipped =
        RUNTIME.replace("#6 DONE", "#6 1.0 [output clipped, log limit 2MiB reached]\n#6 DONE");
    assert_eq!(python_scopes(&clipped), ["stage-1 (clipped)"]);
    let classic = "Step 2/3 : RUN pip install tomli\n ---> Using cache\nStep 3/3 : RUN pip install six\nSuccessfully installed six-1.16.0\n";
    assert_eq!(python_scopes(classic), ["stage-0 (cached)"]);
}

#[test]
fn only_an_exported_image_is_a_success() {
    assert_eq!(outcome(RUNTIME), "unknown");
    assert_eq!(outcome(format!("{RUNTIME}{EXPORT}Built at noon\n")), "success");
    assert_eq!(
        outcome(
            "#5 [2/2] RUN make\n#5 ERROR: process did not complete successfully: exit code: 2\n#6 CANCELED\n"
        ),
        "failure"
    );
    assert_eq!(
        outcome("Step 2/2 : RUN make\n ---> 0a1b2c3d4e5f\nSuccessfully built 0a1b2c3d4e5f\n"),
        "success"
    );
    assert_eq!(
        outcome("Step 2/2 : RUN make\nThe command '/bin/sh -c make' returned a non-zero code: 2\n"),
        "failure"
    );
    assert_eq!(
        outcome("STEP 2/2: RUN make\nError: building at STEP \"RUN make\": exit status 2\n"),
        "failure"
    );
}

#[test]
fn a_failures_summary_is_read_only_where_the_log_has_not_shown_those_lines() {
    let summary = "------\n > [2/2] RUN ./ci.sh:\n0.9 Successfully installed six-1.16.0\n------\nDockerfile:4\n\
                   --------------------\n   4 | >>> RUN ./ci.sh\n--------------------\nERROR: failed to solve: exit code: 1\n";
    let shown =
        "#5 [2/2] RUN ./ci.sh\n#5 0.9 Successfully installed six-1.16.0\n#5 ERROR: exit code: 1\n";
    assert_eq!(show(format!("{shown}{summary}"))["facts"][0]["line"], 2);
    let terminal = format!(" => ERROR [2/2] RUN ./ci.sh      1.0s\n{summary}");
    assert_eq!(packages(&terminal), ["six 1.16.0"]);
    assert_eq!(outcome(&terminal), "failure");
}

#[test]
fn a_stage_has_what_the_stage_that_it_is_built_from_has() {
    let classic = "Step 1/4 : FROM python:3.12 AS base\nStep 2/4 : RUN pip install idna six\n\
                   Successfully installed idna-3.7 six-1.16.0\nStep 3/4 : FROM base AS test\n\
                   Step 4/4 : RUN pip install -U idna tomli\nSuccessfully installed idna-3.10 tomli-2.0.1\n";
    let buildkit = "#4 [base 1/2] FROM docker.io/library/python:3.12\n#5 [base 2/2] RUN pip install idna six\n\
                    #5 0.9 Successfully installed idna-3.7 six-1.16.0\n#5 DONE 1.0s\n\
                    #6 [test 1/1] RUN pip install -U idna tomli\n#6 0.9 Successfully installed idna-3.10 tomli-2.0.1\n";
    let expected = ["idna 3.10", "six 1.16.0", "tomli 2.0.1", "base: idna 3.7", "base: six 1.16.0"];
    assert_eq!(packages(classic), expected);
    assert_eq!(packages(buildkit), expected);
}

#[test]
fn a_second_image_is_another_scope_and_a_second_try_is_not() {
    let start = "#0 building with \"default\" instance using docker driver\n";
    assert_eq!(python_scopes(&format!("{start}{RUNTIME}{EXPORT}{start}{RUNTIME}")).len(), 2);
    assert_eq!(
        python_scopes(&format!("{start}{RUNTIME}#7 ERROR: exit code: 1\n{start}{RUNTIME}")).len(),
        1
    );
}

#[test]
fn what_follows_a_classic_build_runs_on_the_host() {
    let log = "Step 1/1 : RUN pip install six\nSuccessfully installed six-1.16.0\nSuccessfully built 0a1b2c3d4e5f\n\
               + pip install six\nSuccessfully installed six-1.15.0\n";
    assert_eq!(packages(log), ["six 1.15.0", "stage-0: six 1.16.0"]);
}

#[test]
fn a_run_instruction_is_a_command_in_either_form() {
    assert_eq!(
        options("#5 [2/2] RUN --mount=type=cache,target=/c cmake -DFAST=ON .\n"),
        ["FAST ON"]
    );
    assert_eq!(options("Step 2/2 : RUN [\"cmake\", \"-DNAME=a b\", \".\"]\n"), ["NAME a b"]);
}

#[test]
fn every_builder_gives_the_same_name_to_a_base_image() {
    let digest = format!("sha256:{}", "0a".repeat(32));
    for from in [
        "#4 [1/2] FROM docker.io/library/debian:12",
        "Step 1/2 : FROM --platform=linux/amd64 debian:12",
        "STEP 1/2: FROM debian:12",
    ] {
        let platform = facts(&show(format!("{from}@{digest}\n")), "platform");
        assert_eq!(platform, ["image debian:12".to_owned(), format!("image-digest {digest}")]);
    }
}

#[test]
fn numbered_lines_of_other_programs_are_not_a_container_build() {
    let log = "Step 1/2: Run the installer\n#0 0x00007f in main ()\n#1 [bug] crash\nSuccessfully installed six-1.16.0\n";
    assert_eq!(python_scopes(log).len(), 1);
    assert!(python_scopes(log)[0].starts_with("default"));
}
