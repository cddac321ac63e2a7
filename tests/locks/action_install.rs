//! How the action comes by builddrift, from a server that is a folder.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::action::{ACTION, bash, yaml};
use crate::nightly::program;
use crate::*;

const INSTALL: &str = include_str!("../../.github/install-for-action");
const RELEASE: &str = "server/owner/builddrift/releases/download/v1.0.0";
const ARCHIVE: &str = "builddrift-x86_64-unknown-linux-gnu.tar.gz";

fn shell(scratch: &Scratch, script: &str) -> String {
    let run =
        support::finish(Command::new("sh").args(["-ec", script]).current_dir(scratch.path("")));
    assert_eq!(run.code, 0, "{run:?}");
    run.stdout.trim().to_owned()
}

/// A release of this program, whose checksums the release workflow's own command lists.
fn released(script: &str) -> Scratch {
    let scratch = Scratch::new();
    program(&scratch, "packed/builddrift", script);
    let workflow = yaml(include_str!("../../.github/workflows/release.yml"));
    let sums = workflow["jobs"]["release"]["steps"][1]["run"].as_str().unwrap();
    shell(
        &scratch,
        &format!(
            "mkdir -p {RELEASE}; tar -czf {RELEASE}/{ARCHIVE} -C packed .; cd {RELEASE}; {sums}"
        ),
    );
    let cargo = r#"for root; do :; done; printf '#!/bin/sh\necho built\n' > "$root/bin/builddrift"; chmod +x "$root/bin/builddrift""#;
    program(&scratch, "bin/cargo", cargo);
    scratch
}

/// What the builddrift that the step puts on the PATH prints, or else what the step printed.
fn install(scratch: &Scratch, pin: &str, processor: &str) -> Result<String, String> {
    let folder = format!("_actions/owner/builddrift/{pin}");
    scratch.write(&format!("{folder}/.github/install-for-action"), INSTALL).write("path", "");
    let mut step = bash(scratch, &yaml(ACTION)["runs"]["steps"][0]["run"]);
    step.env("PATH", format!("{}:/usr/bin:/bin", scratch.path("bin").display()));
    step.env("GITHUB_SERVER_URL", format!("file://{}", scratch.path("server").display()));
    step.env("GITHUB_ACTION_PATH", scratch.path(&folder)).env("GITHUB_PATH", scratch.path("path"));
    step.env("RUNNER_TEMP", scratch.path("temp")).env("RUNNER_OS", "Linux");
    let run = support::finish(step.env("RUNNER_ARCH", processor));
    if run.code == 0 { Ok(shell(scratch, "\"$(cat path)/builddrift\"")) } else { Err(run.stdout) }
}

#[test]
#[ignore = "needs curl and git"]
fn it_takes_the_release_that_it_is_pinned_to_and_otherwise_builds() {
    let scratch = released("echo released");
    let git = "git -C server/owner/builddrift -c user.name=a -c user.email=a@example.com";
    let commit = format!("{git} commit -q --allow-empty -m a; {git} rev-parse HEAD");
    let tagged = shell(&scratch, &format!("{git} init -q; {commit}; {git} tag -a -m a v1.0.0"));
    let later = shell(&scratch, &commit);
    for (pin, processor, expected) in [
        ("v1.0.0", "X64", "released"),
        (&later, "X64", "built"),
        (&tagged, "X64", "released"),
        ("main", "X64", "built"),
        ("v1.0.0", "ARM64", "built"),
        ("v1.0.0", "X86", "built"),
    ] {
        assert_eq!(install(&scratch, pin, processor).as_deref(), Ok(expected), "{pin} {processor}");
    }
    assert_eq!(install(&released("exit 127"), "v1.0.0", "X64").as_deref(), Ok("built"));
}

#[test]
#[ignore = "needs curl"]
fn a_binary_that_its_checksum_does_not_bear_out_is_never_run() {
    let scratch = released("touch ran");
    shell(&scratch, &format!("tar -czf {RELEASE}/{ARCHIVE} -C packed builddrift"));
    assert_has(&install(&scratch, "v1.0.0", "X64").unwrap_err(), "does not match its checksum");
    shell(&scratch, &format!("rm {RELEASE}/SHA256SUMS"));
    assert_eq!(install(&scratch, "v1.0.0", "X64").as_deref(), Ok("built"));
    assert!(!scratch.path("ran").exists());
}
