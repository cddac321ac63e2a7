//! Submodules, FetchContent, CPM, Conan and vcpkg.

use crate::{NONE, changes, configure, facts};

const ONE: &str = "3f1c9a7be2d04c55a8e6b7d90c1f2e3a4b5c6d7e";
const OTHER: &str = "482e5d41c7a9036f8e1d2c3b4a59687706f5e4d3";

#[test]
fn a_submodule_is_the_same_from_update_and_from_status() {
    let update = format!("Submodule path 'ext/json': checked out '{ONE}'\n");
    let status =
        |commit| format!("$ git submodule status\n+{commit} ext/json (v1.2)\n-{ONE} ext/unused\n");
    assert_eq!(changes(&update, &status(ONE), "source-package"), NONE);
    assert_eq!(changes(&update, &status(OTHER), "source-package"), ["ext/json changed"]);
    assert_eq!(facts(&configure("", &format!("{ONE} file.tar\n")), "source-package"), NONE);
}

#[test]
fn cmake_fetches_by_version_or_by_commit() {
    let output = format!(
        "-- CPM: Adding package Fmt@10.2.1 (10.2.1)\nCloning into 'fmt-src'...\nHEAD is now at e69e5f9 Bump\n\
        -- CPM: Fmt: Adding package arma@0 ({ONE})\n\
        Cloning into 'json-src'...\nHEAD is now at b82e5d4 Faster\n\
        Cloning into 'website'...\nHEAD is now at 1234abc Other\n\
        dst='/p/build/_deps/gtest-subbuild/gtest-populate-prefix/src/v1.14.0.tar.gz'\n"
    );
    assert_eq!(
        facts(&configure("", &output), "source-package"),
        [&format!("arma {ONE}"), "fmt 10.2.1", "gtest 1.14.0", "json b82e5d4"]
    );
}

#[test]
fn conan_gives_the_library_before_a_build_tool_of_its_name() {
    let log = "$ conan install .\nRequirements\n    protobuf/3.21.12#41d7 - Cache\n    \
        zlib/1.2.11@a/stable from 'center' - Downloaded\nBuild requirements\n    \
        protobuf/5.27.0#0ba8 - Cache\n    cmake/3.30.1#0ba8 - Cache\nResolved version ranges\n    \
        fmt/[>=9]: fmt/10.2.1\n";
    assert_eq!(facts(log, "source-package"), ["cmake 3.30.1", "protobuf 3.21.12", "zlib 1.2.11"]);
}

#[test]
fn vcpkg_gives_its_plan_unless_the_run_is_dry() {
    let plan = "The following packages are already installed:\n    zlib[core]:x64-linux -> 1.2.13#1\n\
        The following packages will be built and installed:\n  * fmt:x64-linux@11.0.2 -- /v/fmt\n\
        Additional packages (*) will be modified to complete this operation.\n";
    let log = |flag| configure("", "") + &format!("$ vcpkg install {flag}\n{plan}");
    assert_eq!(facts(&log(""), "source-package"), ["fmt 11.0.2", "zlib 1.2.13#1"]);
    assert_eq!(facts(&log("--dry-run"), "source-package"), NONE);
}
