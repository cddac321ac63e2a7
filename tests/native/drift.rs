//! What `diff` calls changed, removed or unknown in a native build.

use crate::{COMPILER, FAILED, NONE, changes, configure, written};

#[test]
fn an_option_is_removed_only_when_the_whole_command_is_shown() {
    let how = |new: &str| changes(&configure("-DA=1", ""), new, "cmake-option");
    assert_eq!(how(&configure("", "")), ["A removed"]);
    assert_eq!(how(&configure("$FLAGS", "")), ["A unknown"]);
    assert_eq!(how(&configure("--preset ci", "")), ["A unknown"]);
    assert_eq!(how(&format!("$ ./build.sh\n{COMPILER}{}", written("/b"))), ["A unknown"]);
}

#[test]
fn a_target_is_removed_only_when_the_list_is_shown() {
    let old = configure("-DCMAKE_CUDA_ARCHITECTURES='70;80'", "");
    let how = |new: &str| changes(&old, new, "gpu-target");
    assert_eq!(how(&configure("-DCMAKE_CUDA_ARCHITECTURES=80", "")), ["sm_70 removed"]);
    assert_eq!(how(&configure("", "nvcc -arch=sm_80 -c a.cu\n")), ["sm_70 unknown"]);
    assert_eq!(
        how(&configure("-DCMAKE_CUDA_ARCHITECTURES=all", "")),
        ["sm_70 unknown", "sm_80 unknown"]
    );
}

#[test]
fn a_package_is_gone_only_when_cmake_says_so() {
    let how =
        |new| changes(&configure("", "-- Found GIF: /lib\n"), &configure("", new), "cmake-package");
    assert_eq!(how("-- Could NOT find GIF (missing: GIF_LIBRARY)\n"), ["GIF removed"]);
    assert_eq!(how(""), ["GIF unknown"]);
}

#[test]
fn a_build_that_stops_after_its_first_folder_is_compared_with_that_one() {
    let folder = |name| {
        format!("$ cmake -B {name} -DT={name}\n{COMPILER}{}", written(&format!("/p/{name}")))
    };
    let both = folder("debug") + &folder("release");
    assert_eq!(changes(&both, &folder("debug"), "cmake-option"), ["T unknown"]);
}

/// `@` stands for the folder that moves.
fn assert_no_drift(log: &str, one: &str, other: &str) {
    for kind in ["cmake-option", "cmake-check"] {
        assert_eq!(changes(&log.replace('@', one), &log.replace('@', other), kind), NONE, "{log}");
    }
}

#[test]
fn another_checkout_is_no_drift() {
    for (command, build) in [
        ("-S . -B out", "@/out"),
        ("..", "@/x"),
        ("--preset ci", "@/build/ci"),
        ("-S@/libs/fft -B@/build/fft/tree", "@/build/fft/tree"),
    ] {
        let output = format!("{COMPILER}-- Looking for @/a.h - found\n{}", written(build));
        let log = format!("$ cmake {command} -DP=@/stage '-DF=-I@/inc;@'\n{output}");
        assert_no_drift(&log, "/home/ci/one", "/srv/jobs/17/two");
    }
    let windows = format!("$ cmake -S . -B out -DP=d:\\@\\stage\n{}", written("D:/@/out"));
    assert_no_drift(&windows, "one", "two");
}

#[test]
fn another_temporary_folder_is_no_drift() {
    let log = configure("-DP=@/bin/python", "");
    for (one, other) in [
        ("/tmp/pip-build-env-ab12_cd3", "/tmp/pip-build-env-zzzzzzzz"),
        ("/var/folders/x/y/T/tmpab12cd34", "/tmp/tmp.Q1w2E3r4T5"),
        ("/home/ci/.cache/uv/builds-v0/.tmpAb12Cd", "/home/ci/.cache/uv/builds-v0/.tmpZZ99yy"),
        ("/opt/bld/fft_1700000000123/_build_env", "/opt/bld/fft_1711111111456/_build_env"),
        (r"C:\Users\ci\Temp\tmp0a1b2c3d", r"C:\Users\ci\Temp\tmpq_w_e_r_"),
    ] {
        assert_no_drift(&log, one, other);
    }
}

#[test]
fn a_path_that_only_resembles_a_root_is_drift() {
    for (one, other) in [
        ("/tmp/zlib-1.2.13", "/tmp/zlib-1.3.1"),
        ("/opt/rocm-6.3/lib", "/opt/rocm-6.4/lib"),
        ("/home/ci/project/v1", "/home/ci/project/v2"),
        ("/home/ci/project-deps", "/home/ci/other-deps"),
    ] {
        let old = configure(&format!("-DP={one}"), "");
        let new = configure(&format!("-DP={other}"), "").replace("project/build", "other/build");
        assert_eq!(changes(&old, &new, "cmake-option"), ["P changed"], "{one}");
    }
}

#[test]
fn a_failed_configure_does_not_move_the_paths_in_its_options() {
    let option = |folder: &str| format!("-DP='{folder}/stage;/opt/x'");
    let good = configure(&option("/home/ci/project"), "");
    let bad = |folder| format!("$ cmake -S . -B build {}\n{COMPILER}{FAILED}", option(folder));
    assert_eq!(changes(&good, &bad("/home/ci/project"), "cmake-option"), ["P unknown"]);
    assert_eq!(changes(&bad("/srv/other"), &good, "cmake-option"), ["P unknown"]);
    let other = bad("/home/ci/project").replace("stage", "dist");
    assert_eq!(changes(&good, &other, "cmake-option"), ["P changed"]);
}

#[test]
fn an_option_may_live_on_in_an_older_cache_or_past_a_cut() {
    let how = |new: &str| changes(&configure("-DA=1 -DB=1", ""), new, "cmake-option");
    assert_eq!(how(&configure("-DB=1", "").replace(COMPILER, "")), ["A unknown"]);
    assert_eq!(how("$ cmake --preset ci\nPreset CMake variables:\n\n  B=\"1\"\n"), ["A unknown"]);
}

#[test]
fn what_a_later_configure_adds_is_unknown_to_a_build_that_stopped_before_it() {
    let first = configure("-DA=1", "");
    let both = format!("{first}$ cmake build -DB=1\n{}", written("/home/ci/project/build"));
    assert_eq!(changes(&both, &first, "cmake-option"), ["B unknown"]);
}
