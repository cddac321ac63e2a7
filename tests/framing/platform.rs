//! The machine, its images and the source commit.

use crate::support::{facts, show};
use crate::wrap::stamped;

const COMMIT: &str = "0a1b2c3d4e5f0a1b2c3d4e5f0a1b2c3d4e5f0a1b";

#[test]
fn githubs_setup_gives_the_system_the_image_and_each_actions_commit() {
    let log = format!(
        "##[group]Runner Image Provisioner\nVersion: 20260101.1\nWorker ID: 17\n##[endgroup]\n\
         ##[group]Operating System\nUbuntu\n24.04.2\nLTS\n##[endgroup]\n\
         ##[group]Runner Image\nImage: ubuntu-24.04\nVersion: 20260301.2\n##[endgroup]\n\
         Download action repository 'acme/cache@v2' (SHA:{COMMIT})\n\
         ##[group]Download immutable action package 'acme/lint@v1'\nVersion: 1.4.0\nDigest: sha256:0a1b\n\
         Source commit SHA: {COMMIT}\n##[endgroup]\n"
    );
    let expected = [
        &format!("action acme/cache v2 ({COMMIT})"),
        &format!("action acme/lint v1 ({COMMIT})"),
        "os Ubuntu 24.04.2 LTS",
        "runner-image ubuntu-24.04",
        "runner-image-version 20260301.2",
    ];
    assert_eq!(facts(&show(stamped(&log)), "platform"), expected);
}

#[test]
fn gitlabs_job_image_is_not_that_of_a_service() {
    let log = "Using Docker executor with image debian:12 ...\n\
               Using docker image sha256:01 for debian:12 with digest debian@sha256:aa ...\n\
               Using docker image sha256:02 for redis:7 with digest redis@sha256:bb ...\n";
    assert_eq!(facts(&show(log), "platform"), ["image debian:12", "image-digest sha256:aa"]);
}

#[test]
fn a_pulled_image_and_a_printed_release_are_facts() {
    let log = "Digest: sha256:aa\nStatus: Downloaded newer image for redis:7\n\
               Distributor ID:\tDebian\nDescription:\tDebian GNU/Linux 12\n";
    assert_eq!(
        facts(&show(log), "platform"),
        ["image redis:7 sha256:aa", "os Debian GNU/Linux 12"]
    );
}

#[test]
fn the_commit_is_the_one_that_the_service_checked_out() {
    let commit = |log: &str| show(format!("{log}\nFinished: SUCCESS\n"))["commit"].clone();
    for log in [
        format!("[command]/usr/bin/git log -1 --format='%H'\n'{COMMIT}'"),
        format!("Checking out {COMMIT} as detached HEAD (ref is main)..."),
        format!("Checking out Revision {COMMIT} (origin/main)"),
        format!("$ git checkout -qf {COMMIT}"),
    ] {
        assert_eq!(commit(&log), COMMIT, "{log}");
    }
    assert!(commit("+ git reset --hard\nHEAD is now at 0a1b2c3 Earlier work").is_null());
}
