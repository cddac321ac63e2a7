//! A build folder and `compile_commands.json`, in place of a log.

use crate::support::{Scratch, facts};
use crate::{NONE, changes, configure};

const CACHE: &str = "CMAKE_CUDA_ARCHITECTURES:STRING=70;80\nDOC_DIR:PATH=/usr/share/doc\n\
    //The directory containing a CMake configuration file for hip.\nhip_DIR:PATH=/opt/rocm/lib/cmake/hip\n\
    CMAKE_CACHE_MAJOR_VERSION:INTERNAL=3\nCMAKE_CACHE_MINOR_VERSION:INTERNAL=28\n\
    CMAKE_CACHE_PATCH_VERSION:INTERNAL=4\n\
    FIND_PACKAGE_MESSAGE_DETAILS_ZLIB:INTERNAL=[/usr/lib/libz.so][/usr/include][c ][v1.2.13()]\n";
const COMMANDS: &str = r#"[
    {"directory": "/b", "command": "g++ -O3 -c /s/a.cpp", "file": "/s/a.cpp"},
    {"directory": "/b", "arguments": ["nvcc", "-arch=sm_80", "--use_fast_math", "k.cu"], "file": "k.cu"}
]"#;

fn compiler(version: &str) -> String {
    format!(
        "set(CMAKE_CXX_COMPILER \"/usr/bin/g++\")\nset(CMAKE_CXX_COMPILER_ID \"GNU\")\n\
        set(CMAKE_CXX_COMPILER_VERSION \"{version}\")\n"
    )
}

#[test]
fn a_build_folder_gives_its_latest_compilers_its_packages_and_its_commands() {
    let scratch = Scratch::new();
    scratch
        .write("b/CMakeCache.txt", CACHE)
        .write("b/CMakeFiles/3.28.4/CMakeCXXCompiler.cmake", compiler("13.3.0"))
        .write("b/CMakeFiles/3.9.0/CMakeCXXCompiler.cmake", compiler("7.5.0"))
        .write("b/compile_commands.json", COMMANDS);
    let shown = scratch.run(["show", "b", "--format", "json"]).json();
    assert_eq!(facts(&shown, "compiler"), ["CXX GNU 13.3.0"]);
    assert_eq!(facts(&shown, "cmake-package"), ["ZLIB 1.2.13", "hip"]);
    assert_eq!(facts(&shown, "gpu-target"), ["sm_80"]);
    assert_eq!(
        facts(&shown, "compile-flag"),
        ["CUDA maths --use_fast_math", "CXX optimisation -O3"]
    );
}

#[test]
fn compile_commands_are_known_under_any_name_and_a_damaged_file_is_refused() {
    let new = COMMANDS.replace("-O3", "-O3 -ffast-math");
    assert_eq!(changes(COMMANDS, &new, "compile-flag"), ["CXX maths added"]);
    assert_eq!(changes(COMMANDS, &COMMANDS.replace("/s/", "/t/"), "compile-flag"), NONE);
    let scratch = Scratch::new();
    let run = scratch
        .write("compile_commands.json", &COMMANDS[..90])
        .run(["show", "compile_commands.json"]);
    assert!(run.code == 2 && run.stderr.contains("line 3"), "{run:?}");
}

#[test]
fn a_script_for_the_cache_may_set_any_option() {
    let new = configure("-C init.cmake", "");
    assert_eq!(changes(&configure("-DA=1", ""), &new, "cmake-option"), ["A unknown"]);
}

#[test]
fn a_configure_has_finished_only_when_it_writes_the_folder_asked_for() {
    let gap = |folder| {
        let log = format!("$ cmake -S . -B build\n{}{}", crate::COMPILER, crate::written(folder));
        crate::support::show(log)["scopes"][0]["gap"].clone()
    };
    assert!(gap("/p/build").is_null());
    assert_eq!(gap("/p/build/inner"), "unfinished");
    assert_eq!(gap("/p/build/_deps/fmt-subbuild"), "unfinished");
}
