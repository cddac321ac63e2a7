//! Features, and where compilers and packages were found.

use crate::support::{self, Scratch};
use crate::{COMPILER, FAILED, NONE, changes, configure, facts, gate};

#[test]
fn a_summary_gives_its_switches_and_no_other_row() {
    let summary = "--   USE_MKLDNN     : ON\n--   USE_NCCL : 0\n--   BUILD_TEST : False\n\
        --   Jobs : 1\n--   Build type : Release\n--   Shared libraries ..... ON\n\
        -- Check if compiler accepts -pthread: yes\n\
        -- The following features have been disabled:\n\n * zstd, faster compression\n\n\
        -- Building gemm for archs: 9.0\n-- Not building fp8 as no compatible archs found\n";
    assert_eq!(
        facts(&configure("-DWITH_X=ON", summary), "feature"),
        [
            "BUILD_TEST off",
            "Shared libraries on",
            "USE_MKLDNN on",
            "USE_NCCL off",
            "fp8 off",
            "gemm on",
            "zstd off"
        ]
    );
}

#[test]
fn a_feature_that_goes_off_is_drift_and_one_that_goes_unsaid_is_unverified() {
    let [on, true_, off] =
        ["ON", "TRUE", "OFF"].map(|it| configure("", &format!("-- MPI: {it}\n")));
    assert_eq!(gate(&on, &true_), "pass");
    assert_eq!(gate(&on, &off), "drift");
    assert_eq!(gate(&on, &configure("", "")), "unverified");
    assert_eq!(gate(&off, &configure("", "-- GUI: ON\n")), "pass");
}

#[test]
fn a_lock_from_before_these_kinds_is_not_checked_on_them() {
    let lock = "builddrift-lock = 1\n[compiler.default]\nrole = \"main\"\ncoverage = \"partial\"\n\
        [compiler.default.facts]\nC = \"GNU 13.1.0\"\n";
    let output = "-- Check for working C compiler: /opt/gcc/bin/cc - skipped\n-- MPI: OFF\n\
        -- CPM: Adding package fmt@10.2.1 (10.2.1)\n";
    let log = configure("", output) + "cc -ffast-math -c a.c\n";
    let scratch = Scratch::new();
    let run = scratch
        .write("l.lock", lock)
        .write("b.log", log)
        .run(["check", "b.log", "--lock", "l.lock"]);
    assert_eq!(run.code, 0, "{run:?}");
}

#[test]
fn meson_gives_its_summary_and_its_options() {
    let log = |options: &str| {
        format!(
            "The Meson build system\nVersion: 1.8.3\nSource dir: /p\nBuild dir: /p/b\nBuild type: native build\n\
            Build targets in project: 1\n\np 1.0\n\n  Codecs\n    zstd  : NO\n    level : 3\n\n\
            {options}\nFound ninja-1.13.2 at /usr/bin/ninja\n"
        )
    };
    let given = log("  User defined options\n    b_lto: true\n    docs : enabled\n");
    assert_eq!(facts(&given, "feature"), ["docs on", "zstd off"]);
    assert_eq!(changes(&log(""), &given, "compile-flag"), ["meson b_lto added"]);
    let command = "$ meson setup b --buildtype debug -Dc_args='-I/x -march=native'\n";
    assert_eq!(
        facts(command, "compile-flag"),
        ["meson buildtype debug", "meson c_args -march=native"]
    );
}

#[test]
fn autoconf_gives_its_checks_and_its_compiler_on_the_screen_and_in_config_log() {
    let checks = [
        ("for x86_64-linux-gnu-gcc", "no"),
        ("for gcc", "clang"),
        ("whether the compiler supports GNU C++", "yes"),
        ("whether ccache /opt/bin/g++-13 accepts -g", "yes"),
        ("for gawk", "no"),
        ("for clang option to enable C11 features", "no"),
        ("for zstd.h", "(cached) yes"),
        ("for nasm", "/usr/bin/nasm"),
        ("for library containing dlopen", "none required"),
        ("whether to enable SIMD", "no"),
    ];
    let screen = checks.map(|(check, result)| format!("checking {check}... {result}\n"));
    let logged = checks.map(|(check, result)| {
        format!("configure:1: checking {check}\nconfigure:2: gcc -c -O1 conftest.c >&5\nconfigure:3: result: {result}\n")
    });
    for log in [screen.concat(), logged.concat()] {
        assert_eq!(facts(&log, "compiler"), ["C clang", "CXX g++-13"]);
        assert_eq!(
            facts(&log, "feature"),
            ["SIMD off", "library containing dlopen on", "nasm on", "zstd.h on"]
        );
        assert_eq!(facts(&log, "compile-flag"), NONE);
    }
}

fn zlib(folder: &str, version: &str) -> String {
    format!("-- Found ZLIB: {folder}/libz.so (found version \"{version}\")\n")
}

#[test]
fn the_same_version_from_another_install_is_drift() {
    let how = |old, new| gate(&configure("", &zlib(old, "1.3")), &configure("", &zlib(new, "1.3")));
    assert_eq!(how("/usr/lib", "/opt/rocm/lib"), "drift");
    assert_eq!(how("/opt/rocm-6.3/lib", "/opt/rocm-6.4/lib"), "drift");
    assert_eq!(how("/home/ci/project/build/dist/lib", "/opt/rocm/lib"), "drift");
    assert_eq!(how("/usr/lib/x86_64-linux-gnu", "/lib64"), "pass");
    assert_eq!(how("/home/one/env/lib", "/home/two/env/lib"), "pass");

    let compiler =
        |path| configure("", &format!("-- Check for working C compiler: {path} - skipped\n"));
    assert_eq!(gate(&compiler("/usr/bin/cc"), &compiler("/usr/bin/gcc")), "pass");
    let windows = "C:/Program Files (x86)/LLVM/bin/cc.exe";
    assert_eq!(gate(&compiler("/usr/bin/cc"), &compiler(windows)), "drift");
    assert_eq!(support::show(compiler(windows))["facts"][0]["origin"], windows);
}

#[test]
fn an_origin_that_moves_with_the_checkout_or_the_version_is_no_further_change() {
    let old = configure("", &zlib("/home/ci/project/stage/lib", "1.3"));
    assert_eq!(changes(&old, &old.replace("/home/ci/project", "/srv/job"), "cmake-package"), NONE);
    let failed = format!("{COMPILER}{}{FAILED}", zlib("/srv/job/stage/lib", "1.3"));
    assert_eq!(changes(&old, &failed, "cmake-package"), NONE);

    let [old, new] =
        ["1.3.0", "1.3.1"].map(|it| configure("", &zlib(&format!("/opt/zlib-{it}/lib"), it)));
    let change = &support::diff(&old, &new)["changes"][0];
    assert!(change["step"] == "patch" && change["variants"].is_null(), "{change}");
}
