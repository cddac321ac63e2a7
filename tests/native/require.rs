//! `[require]`, on logs and on artefacts.

use crate::artefacts::{binary, wheel};
use crate::support::{Scratch, fixture};
use crate::{COMPILER, FAILED, configure};

/// The status, then `!name` for each entry that fails and `?name` for each that warns.
fn verdict(scratch: &Scratch, arguments: &[&str]) -> String {
    let run = scratch.run([&["check", "--format", "json"], arguments].concat());
    let report = run.json();
    let mut words = vec![report["status"].as_str().unwrap().to_owned()];
    assert_eq!(run.code, i32::from(words[0] != "pass"));
    for (mark, list) in [("!", "violations"), ("?", "warnings")] {
        let entries = report[list].as_array().unwrap().iter();
        words
            .extend(entries.map(|it| format!("{mark}{}", it["name"].as_str().unwrap_or_default())));
    }
    words.join(" ")
}

fn requiring(entries: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("builddrift.toml", format!("[require]\n{entries}\n"));
    scratch
}

fn check(entries: &str, build: impl AsRef<[u8]>) -> String {
    verdict(requiring(entries).write("build", build), &["build"])
}

fn built_for(targets: &str) -> String {
    configure(&format!("'-DGPU_TARGETS={targets}'"), "")
}

#[test]
fn a_target_needs_code_for_every_mode_that_it_leaves_open() {
    for (required, built, is_met) in [
        ("gfx90a", "gfx90a", true),
        ("gfx90a", "gfx90a:xnack+;gfx90a:xnack-", true),
        ("gfx90a", "gfx90a:xnack+", false),
        ("gfx90a", "gfx90a:sramecc+:xnack+;gfx90a:sramecc+:xnack-", false),
        ("gfx90a:xnack+", "gfx90a", true),
        ("gfx90a:xnack+", "gfx90a:xnack-", false),
        ("gfx90a:xnack", "gfx90a", false),
        ("gfx90", "gfx90a", false),
    ] {
        let expected = if is_met { "pass".to_owned() } else { format!("drift !{required}") };
        assert_eq!(
            check(&format!("gpu-targets = ['{required}']"), built_for(built)),
            expected,
            "{built}"
        );
    }
}

#[test]
fn ptx_meets_no_target_and_an_architectures_own_code_does() {
    assert_eq!(check("gpu-targets = ['sm_80', 'sm_90']", binary("ptx.fatbin")), "drift !sm_80");
    assert_eq!(check("gpu-targets = ['sm_90', 'sm_100']", binary("special.fatbin")), "pass");
    assert_eq!(check("gpu-targets = ['sm_90a']", binary("plain.fatbin")), "drift !sm_90a");
}

#[test]
fn a_build_that_does_not_show_the_answer_is_unverified() {
    let required = "gpu-targets = ['gfx942']";
    let failed = format!("$ cmake -B build -DGPU_TARGETS=gfx942\n{COMPILER}{FAILED}");
    for log in [configure("", ""), built_for("gfx90a;native"), failed] {
        assert_eq!(check(required, &log), "unverified !gfx942", "{log}");
    }
    let unread = wheel(&[("a.bc", b"BC\xc0\xde")]);
    assert_eq!(check(required, &unread), "unverified !gfx942");
    let scratch = requiring(required);
    assert_eq!(verdict(scratch.write("a", unread), &["a", "--allow-unverified"]), "pass ?gfx942");
}

#[test]
fn a_wheel_does_not_ship_without_a_target() {
    let (hip, cuda) = (binary("libhip.so"), binary("libcuda.so"));
    let required = "gpu-targets = ['gfx90a', 'gfx942']";
    assert_eq!(check(required, wheel(&[("kiln/_C.so", &hip)])), "pass");
    assert_eq!(check(required, wheel(&[])), "drift !gfx90a !gfx942");
    let scratch = requiring(required);
    scratch.write("a.whl", wheel(&[("kiln/_C.so", &cuda), ("kiln.libs/libfire.so", &hip)]));
    assert_eq!(verdict(&scratch, &["a.whl"]), "pass ?gfx90a ?gfx942");
    assert_eq!(verdict(&scratch, &["a.whl", "--scope", "kiln/_C"]), "drift !gfx90a !gfx942");
}

#[test]
fn each_job_that_builds_for_a_gpu_must_have_the_target() {
    let scratch = requiring("gpu-targets = ['gfx942']");
    scratch
        .write("logs/a.log", built_for("gfx942;gfx90a"))
        .write("logs/cpu.log", configure("", ""));
    assert_eq!(verdict(&scratch, &["logs"]), "pass");
    scratch.write("logs/b.log", built_for("gfx90a"));
    assert_eq!(verdict(&scratch, &["logs"]), "drift !gfx942");
    assert_eq!(verdict(&scratch, &["logs", "--job", "a"]), "pass");
}

#[test]
fn requirements_hold_beside_a_lock() {
    let scratch = requiring("gpu-targets = ['gfx942']");
    scratch.write("a.log", built_for("gfx90a"));
    assert_eq!(verdict(&scratch, &["a.log", "--lock", "a.log"]), "drift !gfx942");
}

#[test]
fn a_binary_can_only_show_that_it_looks_in_a_forbidden_folder() {
    let required = "nothing-from = ['/opt/rocm']";
    assert_eq!(check(required, binary("libcuda.so")), "drift !/opt/rocm");
    assert_eq!(check(required, binary("libhip.so")), "unverified !/opt/rocm");
}

#[test]
fn a_mistaken_entry_is_an_error() {
    for (entries, cause) in [
        ("nothing-from = ['rocm']", "absolute path"),
        ("targets = []", "gpu-targets"),
        ("", "nothing to check"),
    ] {
        let run = requiring(entries).write("a.log", built_for("gfx90a")).run(["check", "a.log"]);
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn nothing_may_come_from_a_forbidden_folder() {
    for (folder, compiler, expected) in [
        ("/opt/rocm", "/usr/bin/cc", "pass"),
        ("/opt/rocm", "/opt/rocm-tools/bin/cc", "pass"),
        ("/opt/rocm", "/opt/rocm-6.4.0/bin/cc", "pass ?/opt/rocm"),
        ("/opt/rocm*", "/opt/rocm-6.4.0/bin/cc", "drift !/opt/rocm*"),
        ("/opt/rocm/", "/opt/kit/../rocm/bin/cc", "drift !/opt/rocm/"),
        ("c:\\rocm", "C:/ROCm/bin/cc.exe", "drift !c:\\rocm"),
    ] {
        assert_eq!(check(&format!("nothing-from = ['{folder}']"), compiled_by(compiler)), expected);
    }
    assert_eq!(check("nothing-from = ['/opt/rocm']", configure("", "")), "unverified !/opt/rocm");
}

#[test]
fn a_version_1_policy_with_requirements_means_what_it_did() {
    let scratch = Scratch::new();
    scratch
        .write("builddrift.toml", std::fs::read(fixture("formats/policy-1-require.toml")).unwrap());
    for (state, compiler, expected) in [
        ("ON", "/usr", "drift !gfx942"),
        ("OFF", "/usr/local/cuda-12", "drift !gfx942 !USE_MKLDNN !/usr/local/cuda*"),
    ] {
        let output = format!(
            "-- Check for working C compiler: {compiler}/bin/cc - skipped\n\
             -- ******** Summary ********\n--   USE_MKLDNN            : {state}\n"
        );
        scratch.write("a.log", configure("-DGPU_TARGETS=gfx90a", &output));
        assert_eq!(verdict(&scratch, &["a.log"]), expected);
    }
}

fn compiled_by(path: &str) -> String {
    configure(
        "-DCMAKE_INSTALL_PREFIX=/opt/rocm",
        &format!("-- Check for working C compiler: {path} - skipped\n"),
    )
}
