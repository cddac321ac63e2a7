//! Features that the build system switched off.

use crate::{NONE, configure, support, written};

fn switched_off(log: &str) -> Vec<String> {
    let shown = support::show(log);
    let findings = shown["findings"].as_array().unwrap().iter();
    let features = findings.filter(|finding| finding["code"] == "feature-disabled");
    features
        .map(|finding| finding["message"].as_str().unwrap().replace(" was switched off", ""))
        .collect()
}

#[test]
fn a_feature_that_is_switched_off_comes_with_its_reason() {
    let warning = "\
CMake Warning at CMakeLists.txt:8 (message):
  FAST_PATH needs one of these targets:
  gfx908; so disabling FAST_PATH build

";
    let cases = [
        (warning, "FAST_PATH: FAST_PATH needs one of these targets: gfx908"),
        ("-- libcurl not found, disabling remote fetch", "remote fetch: libcurl not found"),
        ("-- Disabling LTO because the linker lacks it", "LTO: the linker lacks it"),
        ("-- Plugins disabled: no dlopen", "Plugins: no dlopen"),
        ("--   Docs:   OFF (needs Doxygen)", "Docs: needs Doxygen"),
        ("-- No HDF5 here. Building without HDF5 support", "HDF5: No HDF5 here"),
    ];
    for (output, message) in cases {
        assert_eq!(switched_off(&configure("", &format!("{output}\n"))), [message]);
    }
}

#[test]
fn summaries_advice_and_features_that_are_on_are_no_findings() {
    let output = "\
--   USE_ASAN   : OFF
-- Plugins enabled - dlopen works
-- Pass -DDOCS=OFF to skip the manual
-- Consider disabling tests if this is slow
CMake Warning at CMakeLists.txt:8 (message):
  This is slow.  You can avoid it by disabling LTO.

";
    assert_eq!(switched_off(&configure("", output)), NONE);
}

#[test]
fn a_reconfigure_can_switch_a_feature_back_on() {
    let first = configure("", "-- Docs: OFF (needs Doxygen)\n");
    let log = format!("{first}$ cmake build\n-- Docs: ON\n{}", written("/home/ci/project/build"));
    assert_eq!(switched_off(&log), NONE);
}
