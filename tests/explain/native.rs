//! Each kind of evidence about compilers, options, GPU targets and libraries.

use crate::logs::{Report, compare, configure, failed, passed, step};

const OLD_LIBRARY: &str = "-- Found Gizmo: /opt/gizmo/lib/libgizmo.so (found version \"4.1\")";
const NEW_LIBRARY: &str = "-- Found Gizmo: /opt/gizmo/lib/libgizmo.so (found version \"5.0\")";

/// The compiler and a library both move, besides the options.
fn broken(options: [&str; 2], old_output: &str, new_output: &str) -> Report {
    let old =
        configure("GNU 12.3.0", options[0], OLD_LIBRARY) + &step("cmake --build build", old_output);
    let new =
        configure("GNU 14.1.0", options[1], NEW_LIBRARY) + &step("cmake --build build", new_output);
    compare(&passed(&old), &failed(&new))
}

fn first(error: &str) -> String {
    broken(["-DDEMO_DOCS=ON", "-DDEMO_DOCS=OFF"], "", error).first()
}

#[test]
fn a_warning_flag_or_a_standard_header_depends_on_the_compiler() {
    assert_eq!(
        first("/src/a.cpp:3:1: error: may dangle [-Werror=dangling-reference]"),
        "likely CXX"
    );
    assert_eq!(first("/src/a.cpp:3:1: error: 'find_if' is not a member of 'std'"), "likely CXX");
}

#[test]
fn a_warning_that_every_compiler_gives_is_not_enough() {
    assert_eq!(
        first("/src/a.cpp:3:1: error: unused variable 'n' [-Werror=unused-variable]"),
        "possible CXX"
    );
}

#[test]
fn an_old_warning_becomes_an_error_by_an_option_or_else_by_the_compiler() {
    let warning = "/src/a.c:3:1: warning: unused variable 'n' [-Wunused-variable]";
    let error = "/src/a.c:3:1: error: unused variable 'n' [-Werror=unused-variable]";
    assert_eq!(broken(["", ""], warning, error).first(), "likely CXX");
    let report = broken(["-DDEMO_WERROR=OFF", "-DDEMO_WERROR=ON"], warning, error);
    assert_eq!(
        (report.first().as_str(), report.remedy()),
        ("likely DEMO_WERROR", "-DDEMO_WERROR=OFF")
    );
}

#[test]
fn a_library_is_known_by_its_namespace_prefix_and_headers() {
    assert_eq!(
        first("/src/a.cpp:3:1: error: 'spin' is not a member of 'gizmo::v5'"),
        "likely Gizmo"
    );
    assert_eq!(first("a.cpp:(.text+0x5): undefined reference to `GIZMO_spin'"), "likely Gizmo");
    assert_eq!(
        first("/opt/gizmo/include/core.h:9:2: error: #error C++20 is needed"),
        "likely Gizmo"
    );
}

#[test]
fn an_option_governs_what_the_error_is_about() {
    let standard = ["-DCMAKE_CXX_STANDARD=14", "-DCMAKE_CXX_STANDARD=17"];
    let error = "/src/a.cpp:3:1: error: ISO C++17 does not allow 'register'";
    assert_eq!(broken(standard, "", error).first(), "likely CMAKE_CXX_STANDARD");
    let shared = ["-DBUILD_SHARED_LIBS=OFF", "-DBUILD_SHARED_LIBS=ON"];
    let error = "/usr/bin/ld: a.o: relocation R_X86_64_32 against `t' can not be used; recompile with -fPIC";
    assert_eq!(broken(shared, "", error).first(), "likely BUILD_SHARED_LIBS");
}

#[test]
fn an_option_and_a_compiler_that_both_fit_are_only_possible() {
    for (options, error) in [
        (
            ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_BUILD_TYPE=Release"],
            "'n' may be used uninitialized [-Werror=maybe-uninitialized]",
        ),
        (
            ["-DCMAKE_CXX_FLAGS=-Werror", "'-DCMAKE_CXX_FLAGS=-Werror -Wextra'"],
            "may fall through [-Werror=implicit-fallthrough=]",
        ),
        (
            ["-DCMAKE_CXX_STANDARD=17", "-DCMAKE_CXX_STANDARD=20"],
            "'result_of' is not a member of 'std'",
        ),
    ] {
        let report = broken(options, "", &format!("/src/a.cpp:3:1: error: {error}"));
        assert!(report.first().starts_with("possible CMAKE_"), "{error}: {}", report.first());
        assert_eq!(report.0["suspects"][1]["name"], "CXX");
    }
}

#[test]
fn a_deprecation_belongs_to_the_header_that_declares_it() {
    let error = "/src/a.c:3:1: error: 'spin' is deprecated [-Werror=deprecated-declarations]\n\
                 /opt/gizmo/include/turn.h:9:5: note: declared here";
    assert_eq!(first(error), "likely Gizmo");
}

#[test]
fn a_gpu_target_that_was_added_is_named_and_put_back_by_its_list() {
    let targets = ["'-DGPU_TARGETS=gfx908;gfx90a'", "'-DGPU_TARGETS=gfx908;gfx90a;gfx1201'"];
    let report = broken(targets, "", "clang++: error: invalid target ID 'gfx1201'");
    assert_eq!(
        (report.first().as_str(), report.remedy()),
        ("likely gfx1201", "-DGPU_TARGETS='gfx908;gfx90a'")
    );
}

#[test]
fn a_policy_belongs_to_cmake_and_a_flipped_check_is_no_suspect() {
    let build = |version: &str, output: &str| {
        passed(
            &(step("cmake --version", &format!("cmake version {version}"))
                + &configure("GNU 12.3.0", "", output)),
        )
    };
    let warning = "-- Performing Test HAVE_X - Success\nCMake Warning (dev) at CMakeLists.txt:4 (find_package):\n  Policy CMP0999 is not set.";
    let report =
        compare(&build("3.25.1", "-- Performing Test HAVE_X - Failed"), &build("3.31.0", warning));
    assert_eq!(report.first(), "likely cmake");
    assert_eq!(report.0["suspects"].as_array().unwrap().len(), 1);
}

#[test]
fn a_library_that_is_no_longer_found_explains_a_lost_feature() {
    let build = |found: &str, state: &str| {
        let output = format!(
            "{found}\n-- The following features have been {state}:\n\n * spin, faster turning\n"
        );
        passed(&configure("GNU 12.3.0", "", &output))
    };
    let report = compare(
        &build(OLD_LIBRARY, "enabled"),
        &build("-- Could NOT find Gizmo (missing: GIZMO_LIBRARY)", "disabled"),
    );
    assert_eq!(report.first(), "likely Gizmo");
    let feature = &report.behaviour()["features"][0];
    assert_eq!((&feature["name"], &feature["enabled"]), (&"spin".into(), &false.into()));
}
