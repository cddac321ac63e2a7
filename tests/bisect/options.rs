//! Which CMake options, compile flags and conda packages reach a trial, and how.

use crate::workshop::Workshop;
use crate::{assert_says, names};

fn configured(old: &str, new: &str) -> Workshop {
    let log = |options| {
        format!(
            "$ cmake -S . -B build {options}\n-- The C compiler identification is GNU 12.2.0\n-- Configuring done\n\
         -- Generating done\n-- Build files have been written to: /work/build\n"
        )
    };
    Workshop::of_files(&log(old), &log(new))
}

const SEEN: &str = "cat $BUILDDRIFT_CMAKE_INIT >> seen; test -z \"$(ls $BUILDDRIFT_BUILD_DIR)\" || exit 125; touch $BUILDDRIFT_BUILD_DIR/cache";

#[test]
fn each_trial_has_its_options_and_an_empty_folder() {
    let workshop = configured(
        "-DGLAZE=ON -DHEAT=900 '-DPOTS=cup;jug'",
        "-DHEAT=950 '-DPOTS=cup;jug' -DGAS=ON",
    );
    let report = workshop.json(&[], &format!("{SEEN}; grep -q GLAZE $BUILDDRIFT_CMAKE_INIT"));
    assert_eq!(
        [&report["cause"][0]["kind"], &report["cause"][0]["name"]],
        ["cmake-option", "GLAZE"]
    );
    let first = "set(GAS \"ON\" CACHE BOOL \"\")\nset(HEAT \"950\" CACHE STRING \"\")\nset(POTS \"cup;jug\" CACHE STRING \"\")\n";
    assert!(workshop.0.read("seen").starts_with(first), "{}", workshop.0.read("seen"));
}

#[test]
fn a_value_that_could_be_code_never_reaches_the_build() {
    let hostile = [
        "-DCMAKE_PROJECT_INCLUDE=evil.cmake",
        "-DCMAKE_C_COMPILER_LAUNCHER=evil",
        "-DCMAKE_C_COMPILER=/bin/sh",
        "'-DCMAKE_C_FLAGS=-O2 $(evil)'",
        "-DCMAKE_CXX_FLAGS=-fplugin=evil.so",
        "-DCMAKE_EXE_LINKER_FLAGS=-Wl,-plugin,evil.so",
        "'-DLEVEL=2;touch evil'",
        "'-DTITLE=\") evil(\"'",
        "-DPROTOC_EXECUTABLE=evil",
    ];
    let workshop = configured("-DGLAZE=ON", &hostile.join(" "));
    let report = workshop.json(&[], &format!("{SEEN}; grep -q GLAZE $BUILDDRIFT_CMAKE_INIT"));
    assert_eq!(names(&report["departures"]).len(), hostile.len(), "{report:#}");
    assert_eq!(names(&report["not_rebuilt"]).len(), hostile.len(), "{report:#}");
    assert!(workshop.0.read("seen").lines().all(|line| line.is_empty() || line.contains("GLAZE")));
}

#[test]
fn one_flag_among_several_of_an_option_is_proved() {
    let workshop =
        configured("'-DCMAKE_C_FLAGS=-g -O2'", "'-DCMAKE_C_FLAGS=-g -O3 -ffast-math -Wall'");
    let report = workshop.json(&[], "! grep -q fast-math $BUILDDRIFT_CMAKE_INIT");
    assert_eq!(names(&report["cause"]), ["C maths"]);
}

#[test]
fn a_flag_from_a_variable_replaces_the_one_that_this_shell_has() {
    let log = |flags| format!("$ export CFLAGS='{flags}'\n$ make\ncc -c pot.c\n");
    let workshop =
        Workshop::of_files(&log("-O2 -march=nehalem"), &log("-O2 -march=haswell -ffast-math"));
    let mut command = workshop.command(
        &["--format", "json"],
        "case $CFLAGS in *fast*) exit 1;; -pipe*) ;; *) exit 125; esac",
    );
    let report = crate::support::finish(command.env("CFLAGS", "-pipe -ffast-math")).json();
    assert_eq!(names(&report["cause"]), ["CFLAGS maths"], "{report:#}");
}

#[test]
fn a_command_that_ignores_the_options_is_told_how_to_take_them() {
    let run = configured("-DGLAZE=ON", "-DGLAZE=OFF").text(&[], "false");
    assert_says(&run.stderr, "cmake -C \"$BUILDDRIFT_CMAKE_INIT\"");
}

#[test]
fn where_conda_cannot_install_its_packages_those_of_pip_are_still_tried() {
    let file = |kiln: &str| {
        format!(
            "channels:\n  - https://strangers.example/pots\ndependencies:\n  - ca-certificates=2024.2=h1_0\n  - slip=1=a.conda\n  - pip:\n    - kiln=={kiln}\n"
        )
    };
    let workshop = Workshop::of_files(&file("1.0"), &file("2.0"));
    workshop
        .0
        .write("bin/micromamba", "#!/bin/sh\necho \"$@\" >> calls; echo no such package; exit 1\n");
    std::process::Command::new("chmod")
        .arg("+x")
        .arg(workshop.0.path("bin/micromamba"))
        .status()
        .unwrap();
    let run = workshop.text(&[], crate::workshop::KILN_2_FAILS);
    assert_says(
        &run.stderr,
        "micromamba cannot install the packages, so the trials do without them",
    );
    assert_says(&run.stdout, "Proven cause\n  kiln 1.0 → 2.0");
    let calls = workshop.0.read("calls");
    assert!(
        calls.contains("ca-certificates=2024.2=h1_0")
            && !calls.contains("strangers")
            && !calls.contains("slip"),
        "{calls}"
    );
}
