//! What a configure prints: compilers, packages, checks and subprojects.

use crate::{COMPILER, configure, facts, support, written};

#[test]
fn a_compiler_is_its_id_and_version() {
    let log = "\
-- The C compiler identification is Clang 18.1.0 with MSVC-like command-line
-- The CUDA compiler identification is NVIDIA 12.6.20 with host compiler GNU 11.2.0
-- The ASM compiler identification is Clang with GNU-like command-line
-- The Fortran compiler identification is unknown
";
    assert_eq!(facts(log, "compiler"), ["ASM Clang", "C Clang 18.1.0", "CUDA NVIDIA 12.6.20"]);
}

#[test]
fn packages_found_and_not_found() {
    let output = r#"-- Found Lua: /usr/lib/liblua.so (found suitable exact version "5.4.4")
-- Found Lua: /usr/lib/liblua.so
-- Found LLVM 16.0.2
-- Found pybind11: /opt/include (found version "2.12.0" )
-- Found Curses: /usr/lib/libcurses.so (found version "")
-- Boost version: 1.58.0
--   found glib-2.0, version 2.40.2
-- Found assembler: /usr/bin/cc
-- Found 12 test files
--   Found SHMEM     :
-- Could NOT find GLEW: Found unsuitable version "1.1", but required is at least "2" (found /usr/lib)
--   No package 'cairo' found
--   package 'pango>=1.2' not found
CMake Warning at CMakeLists.txt:4 (find_package):
  Could not find a package configuration file provided by
  "Eigen3" with any of the following names:

"#;
    let log = configure("", output);
    assert_eq!(
        facts(&log, "cmake-package"),
        [
            "Boost 1.58.0",
            "Curses",
            "LLVM 16.0.2",
            "Lua 5.4.4",
            "glib-2.0 2.40.2",
            "pybind11 2.12.0"
        ]
    );
    let shown = support::show(&log);
    let absent: Vec<_> =
        shown["absent"].as_array().unwrap().iter().map(|fact| &fact["name"]).collect();
    assert_eq!(absent, ["Eigen3", "GLEW", "cairo", "pango"]);
}

#[test]
fn checks_of_every_age() {
    let output = "\
-- Looking for include files CMAKE_HAVE_DLFCN_H - not found.
-- Looking for C++ include span - found
-- Performing Test HAS/W4
-- Performing Test HAS/W4 - Success
-- Performing Test HAVE_CLOCK -- failed to compile
-- Looking for a HIP compiler - NOTFOUND
-- Looking for cut_off
";
    assert_eq!(
        facts(&configure("", output), "cmake-check"),
        [
            "C++ include span true",
            "HAS/W4 true",
            "HAVE_CLOCK false",
            "a HIP compiler false",
            "include files CMAKE_HAVE_DLFCN_H false"
        ]
    );
}

#[test]
fn a_wrapped_status_line_keeps_its_version() {
    let log = "      -- Found Perl: C:/Program Files/Strawberry/perl/bin/perl.exe (found version
      \"5.32.1\")
      -- Configuring incomplete, errors occurred!
";
    assert_eq!(facts(log, "cmake-package"), ["Perl 5.32.1"]);
}

#[test]
fn an_external_project_is_a_scope_and_never_the_main_one() {
    let log = format!(
        "{}$ make\n{COMPILER}-- Looking for a - found\n-- Looking for b - found\n{}",
        configure("", "-- Looking for top - found\n"),
        written("/home/ci/project/build/dep-build")
    );
    assert_eq!(facts(&log, "cmake-check"), ["dep-build: a true", "dep-build: b true", "top true"]);
}

#[test]
fn a_download_project_inside_a_configure_does_not_split_it() {
    for command in ["cmake -B build -DA=1", "cmake .. -DA=1"] {
        let log = format!(
            "$ {command}\n{COMPILER}{}-- The CXX compiler identification is GNU 13.1.0\n{}",
            written("/home/ci/project/build/download"),
            written("/home/ci/project/build")
        );
        assert_eq!(facts(&log, "compiler"), ["C GNU 13.1.0", "CXX GNU 13.1.0"], "{command}");
        assert_eq!(facts(&log, "cmake-option"), ["A 1"], "{command}");
    }
}

#[test]
fn a_labelled_subproject_takes_the_options_of_its_command() {
    let log = format!(
        "{}$ ninja\nFAILED: stamp\ncd /b/fft && python tools/teatime.py --label fft\\ configure log -- \
         /usr/bin/cmake -B/b/fft -DFFT_TESTS=ON && touch stamp\n\
         [fft configure] -- Looking for sincos - found\n\
         [fft configure] -- Configuring incomplete, errors occurred!\n",
        configure("-DTOP=1", "-- Looking for top - found\n")
    );
    assert_eq!(facts(&log, "cmake-option"), ["TOP 1", "fft: FFT_TESTS ON"]);
    assert_eq!(facts(&log, "cmake-check"), ["fft: sincos true", "top true"]);
}

#[test]
fn meson_uses_the_names_of_cmake() {
    let log = r#"The Meson build system
Version: 1.5.0
Build dir: /home/ci/project/out
Project version: 9.9.9
C++ compiler for the host machine: ccache c++ (clang 15.0.0 "Apple clang version 15.0.0 (clang-1500.1)")
C compiler for the build machine: cc (gcc 9.1.0 "cc 9.1.0")
Cuda compiler for the host machine: nvcc (nvcc 12.2.140 "nvcc: NVIDIA (R) Cuda compiler driver")
Run-time dependency Boost (found: regex) found: YES 1.83.0 (/usr)
Dependency lz4 found: NO found 1.9.4 but need: '>=1.10'
Build targets in project: 2
"#;
    assert_eq!(facts(log, "tool"), ["meson 1.5.0"]);
    assert_eq!(facts(log, "compiler"), ["CUDA NVIDIA 12.2.140", "CXX AppleClang 15.0.0"]);
    assert_eq!(facts(log, "cmake-package"), ["Boost 1.83.0"]);
}

#[test]
fn a_trial_of_the_generator_is_no_project() {
    let log = format!(
        "$ pip install -v .\n{COMPILER}-- The CXX compiler identification is GNU 13.1.0\n{}\
         cmake /p -DA=1\n{COMPILER}{}",
        written("/p/_cmake_test_compile/build"),
        written("/p/_skbuild/cmake-build")
    );
    assert_eq!(facts(&log, "compiler"), ["C GNU 13.1.0", "CXX GNU 13.1.0"]);
    assert_eq!(facts(&log, "cmake-option"), ["A 1"]);
}

#[test]
fn status_lines_that_another_program_shows() {
    for start in ["", "DEBUG -- ", "1> [CMake] -- ", "C/C++: -- "] {
        let log = format!(
            "{start}The C compiler identification is MSVC 19.36.1\n\
             {start}Found GIF: C:/gif.lib (found version \"5.1.9\")\n\
             {start}Configuring done (1.0s)\nFound 3.2 errors\nFound typo: teh\n"
        );
        assert_eq!(facts(&log, "compiler"), ["C MSVC 19.36.1"], "{start}");
        assert_eq!(facts(&log, "cmake-package"), ["GIF 5.1.9"], "{start}");
    }
}

#[test]
fn versions_in_the_words_of_other_find_modules() {
    let output = "-- Found Aa: v2.0.1  (include: /inc)\n-- Found Bb: /inc (found version 3.1)\n\
        -- Found architecture: arm64\n-- Found package: x\n";
    assert_eq!(facts(&configure("", output), "cmake-package"), ["Aa 2.0.1", "Bb 3.1"]);
}

#[test]
fn a_path_that_is_wrapped_onto_its_own_line() {
    let output = "-- Found Aa:\n/opt/lib/a.so\n-- Found Bb:\n/opt/inc (found version \"2.1\")\n\
        -- Found Cc:\nnothing\n";
    assert_eq!(facts(&configure("", output), "cmake-package"), ["Aa", "Bb 2.1"]);
}
