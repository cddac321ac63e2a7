//! CMake options, from commands, scripts and variables.

use crate::{COMPILER, FAILED, NONE, configure, facts, github_step, written};

fn options(log: &str) -> Vec<String> {
    facts(log, "cmake-option")
}

fn output() -> String {
    format!("{COMPILER}{}", written("/home/ci/project/build"))
}

#[test]
fn a_command_is_found_behind_wrappers_and_in_output() {
    let commands = [
        "$ conda run -n dev cmake -D A=1 ..",
        "$ cmake -E env CC=gcc -- /opt/bin/cmake -DA:BOOL=1 .",
        "$ docker run image bash -c 'cd build && cmake -DA=1 ..'",
        "$ CMAKE_ARGS='-DA=1' pip install .",
        "$ pip install --config-settings=cmake.define.A=1 .",
        "cmake -DA=1 /home/ci/project",
        "cmake .. \\\n  -DA=1",
        "Running command: cmake -DA=1 .",
        "zlib/1.3: RUN: cmake -DA=1 .",
        "++ Exec [/home/ci]$ cmake -DA=1 .",
        "==> '/opt/bin/cmake' '-DA:STRING=1' '/src'",
        "[proc] Executing command: /usr/bin/cmake -DA:STRING=1 -S/home/ci/project",
        "['cmake', '/home/ci/project', '-DA=1']",
        r#"C:\Windows\cmd.exe /C "cd /D C:\b && "C:/Program Files/CMake/cmake.exe" -DA=1 .. && echo""#,
    ];
    for command in commands {
        assert_eq!(options(&format!("{command}\n{}", output())), ["A 1"], "{command}");
    }
}

#[test]
fn advice_scripts_and_other_modes_set_no_option() {
    let advice = "CMake Warning at CMakeLists.txt:3 (message):\n  To get docs, run\n\n    cmake -DDOCS=ON ..\n\n";
    let others = "\
$ apt-get install cmake -DA=1
$ cmake -DB=1 -P script.cmake
$ cmake --build . -DC=1
$ CMAKE_ARGS=-DD=1 pip install from-a-wheel
$ ./help
cmake -DE=1 ..
";
    assert_eq!(options(&format!("{}{others}", configure("", advice))), NONE);
    assert_eq!(options(&format!("$ cmake .\n{advice}{}", written("/b"))), NONE);
}

#[test]
fn options_last_until_they_are_unset_or_the_cache_goes() {
    let first = configure("-DA_X=1 -DA_Y=1 -DB=1", "");
    let again = |command: &str, compiler: &str| {
        options(&format!("{first}$ {command}\n{compiler}{}", written("/home/ci/project/build")))
    };
    assert_eq!(again("cmake build -DB=2", ""), ["A_X 1", "A_Y 1", "B 2"]);
    assert_eq!(again("cmake -B build -U 'A_*'", ""), ["B 1"]);
    assert_eq!(again("cmake -B build --fresh -DC=1", COMPILER), ["C 1"]);
    assert_eq!(again("rm -r build && cmake -B build -DC=1", COMPILER), ["C 1"]);
}

#[test]
fn two_build_folders_in_one_script_are_two_scopes() {
    let output = format!("{COMPILER}{}{COMPILER}{}", written("/p/debug"), written("/p/release"));
    let log = github_step("cmake -B debug -DT=Debug\ncmake -B release -DT=Release", &[], &output);
    assert_eq!(options(&log), ["T Release", "debug: T Debug"]);
}

#[test]
fn variables_that_the_log_shows_are_expanded() {
    let script = "EXTRA=\"-DB=2 -DC=3\"\ncmake .. -DA=$KIND $EXTRA -DR=$ORIGIN";
    let log = github_step(script, &["KIND: Release"], &output());
    assert_eq!(options(&log), ["A Release", "B 2", "C 3", "R $ORIGIN"]);
}

#[test]
fn of_two_branches_only_what_they_share_is_known() {
    let script = "if true; then\nX=1\ncmake .. -DA=1 -DB=1\nelse\nX=2\ncmake .. -DA=1 -DB=2\nfi";
    assert_eq!(options(&github_step(script, &[], &output())), ["A 1"]);
}

#[test]
fn a_command_after_a_failed_one_did_not_run() {
    let output = format!("{COMPILER}-- Configuring incomplete, errors occurred!\n");
    let log = github_step("cmake -B one -DA=1\ncmake -B two -DB=1", &[], &output);
    assert_eq!(options(&log), ["A 1"]);
}

#[test]
fn a_silenced_command_still_sets_its_options() {
    assert_eq!(options("$ cmake -B build -DA=1 > /dev/null\n$ make\n"), ["A 1"]);
}

#[test]
fn python_names_the_command_after_it_has_failed() {
    let log = format!(
        "{COMPILER}-- Configuring incomplete, errors occurred!\nsubprocess.CalledProcessError: \
         Command '['cmake', '/src', '-DA=1']' returned non-zero exit status 1.\n"
    );
    assert_eq!(options(&log), ["A 1"]);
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
