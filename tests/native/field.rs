//! Forms that real logs have and recorded ones seldom do: cuts, retries, relays and look-alikes.

use crate::{COMPILER, NONE, changes, configure, facts, github_step, written};

const FAILED: &str = "-- Configuring incomplete, errors occurred!\n";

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
fn a_retry_keeps_the_options_only_with_the_cache() {
    let first = |output| format!("$ cmake -S . -B build -DA=1\n{COMPILER}{output}{FAILED}");
    let retry = configure("-DB=1", "");
    let late = first("-- Could NOT find GIF (missing: GIF_LIBRARY)\n");
    assert_eq!(facts(&format!("{late}$ rm -r build\n{retry}"), "cmake-option"), ["B 1"]);
    assert_eq!(facts(&(late + &retry.replace(COMPILER, "")), "cmake-option"), ["A 1", "B 1"]);
    // The compiler itself failed, so it is identified again.
    assert_eq!(facts(&(first("") + &retry), "cmake-option"), ["A 1", "B 1"]);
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
fn targets_that_are_only_spoken_of() {
    for line in [
        "-- CUDA Toolkit target: 11.6",
        "-- Target CUDA: 11.6",
        "-- CUDA target architecture bits: 64",
        "-- CUDA architecture must be at least 60",
        "-- Fast attention requires GPU arch sm_75",
        "-- Cannot build for GPU target gfx802",
        "-- Omitting CUDA architectures 35;37",
        "-- Found GPU architecture: gfx1103",
        "  - NVCC architecture flags: -gencode;arch=compute_37,code=sm_37",
        "   7 | // nvcc -arch=sm_60 -o demo demo.cu",
        "#error \"compile with -arch=sm_60\"",
        "fatal: Try again with -arch=sm_60",
        "clang++ --no-offload-arch=gfx900 -c a.hip",
    ] {
        assert_eq!(facts(&configure("", &format!("{line}\n")), "gpu-target"), NONE, "{line}");
    }
}

#[test]
fn more_ways_to_announce_targets() {
    for (line, target) in [
        ("-- Autodetected CUDA architecture(s):  8.7 8.7", "sm_87"),
        ("-- CUDA capabilities selected: 72", "sm_72"),
        ("-- Solver_ARCHITECTURE: gfx908", "gfx908"),
        ("-- Setting GPU_TARGETS to gfx908", "gfx908"),
        ("-- codec -- AMD GPU_TARGETS: gfx908", "gfx908"),
    ] {
        assert_eq!(facts(&format!("{line}\n"), "gpu-target"), [target], "{line}");
    }
}

#[test]
fn the_flags_that_a_configure_prints_are_its_list() {
    let flags =
        |number| format!("-- NVCC flags: -gencode;arch=compute_{number},code=sm_{number}\n");
    let bundled = flags(86) + "-- CUDA Compilation Architectures: 70;86\n";
    assert_eq!(facts(&configure("", &bundled), "gpu-target"), ["sm_86"]);
    let again = configure("", &flags(60)) + &configure("", &flags(70)).replace(COMPILER, "");
    assert_eq!(facts(&again, "gpu-target"), ["sm_70"]);
}

#[test]
fn a_script_that_chooses_between_lists_asks_for_neither() {
    let script = "if [ -n \"$OLD\" ]; then\n  export CUDAARCHS=60\nelse\n  export CUDAARCHS=90\nfi";
    assert_eq!(facts(&github_step(script, &[], ""), "gpu-target"), NONE);
}

#[test]
fn banners_and_their_look_alikes() {
    let cases: [(&str, &[&str]); 10] = [
        ("Successfully set up CPython (3.15.0-rc.2)", &["python 3.15.0-rc.2"]),
        ("Running Sphinx v9.1.0+/0a1b2c3", &["sphinx 9.1.0+"]),
        ("CMake version: version 3.26.1", &["cmake 3.26.1"]),
        ("-- Engine: CUDA detected: 11.3", &["cuda 11.3"]),
        ("Android (1234, based on r5678) clang version 17.0.2", &["clang 17.0.2"]),
        ("-- HIP version: 6.3.42131\n-- HIP version: 6.3", &["hip 6.3.42131"]),
        ("Minimum clang version 16.0.0\nclang version 12.0.1 is too old", &[]),
        ("Python 3.7.2 at /bin/python is too old\nPython 3.6.1 for x64 was not found", &[]),
        ("$ python -c 'print(x.__version__)'; ninja --version\n2.5.1\n1.12.0", &[]),
        ("$ git --version; ninja --version\n1.12.0", &["ninja 1.12.0"]),
    ];
    for (lines, tools) in cases {
        assert_eq!(facts(&format!("{COMPILER}{lines}\n"), "tool"), tools, "{lines}");
    }
}

#[test]
fn an_install_that_is_seen_in_part_removes_nothing() {
    let (plan, a, b) = (
        "0 upgraded, 2 newly installed, 0 to remove and 0 not upgraded.\n",
        "Setting up a (1.0-1) ...\n",
        "Setting up b (1.0-1) ...\n",
    );
    let how = |new: &str| changes(&format!("{plan}{a}{b}"), new, "system-package");
    assert_eq!(how(b), ["a unknown"]);
    assert_eq!(how(&format!("Unpacking b (from .../b_1.0-1_all.deb) ...\n{b}")), ["a removed"]);
    let unversioned = format!("a is already the newest version.\n{}{b}", plan.replace('2', "1"));
    assert_eq!(how(&unversioned), ["a unknown"]);

    let rest = "(2/2) Installing b (1.0-r0)\nOK: 9 MiB in 9 packages\n";
    let whole = format!("(1/2) Installing a (1.0-r0)\n{rest}");
    assert_eq!(changes(&whole, rest, "system-package"), ["a unknown"]);
}

#[test]
fn more_listings_and_decoys_of_system_packages() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "$ rpm -qa | sort\nfoo-libs-1.2-3.el9.x86_64\ngpg-pubkey-0a1b-2c3d",
            &["foo-libs 1.2-3.el9"],
        ),
        ("$ apk info -v\nWARNING: no cache\nfoo-dev-1.2-r3", &["foo-dev 1.2-r3"]),
        ("$ ls\nfoo-dev-1.2-r3", &[]),
        ("Dependency Installed:\n  a.noarch 0:1-2.el7   b.x86_64 3:4-5", &["a 1-2.el7", "b 3:4-5"]),
        (
            "Installing:\n a x86_64 1-2 base 1 M\n\nTransaction Summary\n\
             DNF will only download packages for the transaction.\nComplete!",
            &[],
        ),
        ("Setting up Python (3.11) ...", &[]),
        ("Setting up a:amd64 (1.0) ...\nRemoving a:i386 (1.0) ...", &["a 1.0"]),
    ];
    for (lines, packages) in cases {
        assert_eq!(facts(&format!("{COMPILER}{lines}\n"), "system-package"), packages, "{lines}");
    }
}

#[test]
fn a_value_that_a_command_computes_stays_whole() {
    for value in ["`python -c 'import t; print(t.p)'`", "$(python -c \"import t; print(t.p)\")"] {
        let quote = if value.starts_with('$') { "\"" } else { "" };
        let log = configure(&format!("-DP={quote}{value}{quote} -DZ=1"), "");
        assert_eq!(facts(&log, "cmake-option"), [format!("P {value}"), "Z 1".into()]);
    }
}

#[test]
fn variables_as_windows_sets_them() {
    for (prompt, set) in [
        ("C:\\p>", "set NAME=VALUE"),
        ("PS C:\\p> ", "$env:NAME = \"VALUE\""),
        ("PS C:\\p> ", "$env:NAME=\"VALUE\""),
    ] {
        let log = |name, value| {
            let set = set.replace("NAME", name).replace("VALUE", value);
            format!("{prompt}{set}\n{prompt}pip install .\n{COMPILER}{FAILED}")
        };
        assert_eq!(facts(&log("CMAKE_ARGS", "-DA=1 -DB=2"), "cmake-option"), ["A 1", "B 2"]);
        let targets = facts(&log("TORCH_CUDA_ARCH_LIST", "7.5 8.9"), "gpu-target");
        assert_eq!(targets, ["sm_75", "sm_89"]);
    }
}

#[test]
fn a_steps_variables_are_known_whatever_its_script_tests() {
    let script = "cmake -B build -DT=$KIND\nif [ -f x ]; then ls; fi";
    assert_eq!(
        facts(&github_step(script, &["KIND: Debug"], COMPILER), "cmake-option"),
        ["T Debug"]
    );
}

#[test]
fn a_failed_trial_of_the_compiler_names_no_target() {
    let log = format!(
        "{COMPILER}CMake Error at C:/cmake/Modules/CMakeDetermineCompilerId.cmake:9 (message):\n  \
         nvcc.exe\n  -gencode=arch=compute_52,code=sm_52 --use-local-env\n{FAILED}\
         nvcc -arch=sm_61 -allow-unsupported-compiler --default-stream per-thread a.cu\n"
    );
    assert_eq!(facts(&log, "gpu-target"), ["sm_61"]);
}

#[test]
fn a_path_that_is_wrapped_onto_its_own_line() {
    let output = "-- Found Aa:\n/opt/lib/a.so\n-- Found Bb:\n/opt/inc (found version \"2.1\")\n\
        -- Found Cc:\nnothing\n";
    assert_eq!(facts(&configure("", output), "cmake-package"), ["Aa", "Bb 2.1"]);
}

#[test]
fn what_a_later_configure_adds_is_unknown_to_a_build_that_stopped_before_it() {
    let first = configure("-DA=1", "");
    let both = format!("{first}$ cmake build -DB=1\n{}", written("/home/ci/project/build"));
    assert_eq!(changes(&both, &first, "cmake-option"), ["B unknown"]);
}
