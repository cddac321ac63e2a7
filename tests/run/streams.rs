//! Output, input and status are the command's own.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;

use crate::*;

/// Every byte, with colour, carriage returns, a secret, a very long line and no line end at last.
fn awkward_bytes() -> Vec<u8> {
    let noise = (0..3_000_000_u64).map(|n| (n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8);
    let text = b"\x1b[31mred\x1b[0m\r\nAPI_TOKEN=abc123def456ghi\rover\n".iter().copied();
    text.chain(noise).chain(std::iter::repeat_n(b'x', 2_000_000)).collect()
}

#[test]
fn standard_output_is_untouched_byte_for_byte_whether_green_or_red() {
    let (project, bytes) = (Project::new(), awkward_bytes());
    project.0.write("bytes", &bytes);
    for code in [0, 7] {
        let output = project.command(&[], &format!("cat bytes; exit {code}")).output().unwrap();
        assert!(output.stdout == bytes);
        assert_eq!(output.status.code(), Some(code));
    }
    assert_eq!(project.log_names(), ["0001-green.log", "0002-red.log"]);
}

#[test]
fn standard_error_stays_apart_and_comes_before_our_one_line() {
    let run = Project::new().run(&[], "echo out; echo err >&2");
    assert_eq!(run.stdout, "out\n");
    assert_eq!(run.stderr, "err\nbuilddrift: green, and remembered in .builddrift\n");
}

#[test]
fn two_outputs_to_one_place_keep_their_order() {
    let run =
        Project::new().shell("run sh -c 'for n in $(seq 500); do echo $n; echo $n >&2; done' 2>&1");
    let expected: String = (1..=500).map(|n| format!("{n}\n{n}\n")).collect();
    assert!(run.stdout.starts_with(&expected), "{}", run.stdout);
}

#[test]
fn input_reaches_the_command_and_what_it_leaves_is_still_there() {
    let run = Project::new()
        .shell(r#"printf 'one\ntwo\n' | { run sh -c 'read a; echo "got $a"'; cat; }"#);
    assert_eq!(run.stdout, "got one\ntwo\n");
}

#[test]
fn output_arrives_while_the_command_runs_even_with_no_line_end() {
    let script = "printf 'Go on? '; until [ -e answered ]; do sleep 0.02; done";
    let project = Project::new();
    let mut child =
        project.command(&[], script).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut prompt = [0; 7];
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut prompt).unwrap();
    project.0.write("answered", "");
    assert_eq!((&prompt, child.wait().unwrap().code()), (b"Go on? ", Some(0)));
}

#[test]
fn a_slow_reader_gets_everything() {
    let run = Project::new().shell("run head -c 130000 /dev/zero | { sleep 1; wc -c; }");
    assert_eq!(run.stdout.trim(), "130000");
}

#[test]
fn a_reader_that_has_had_enough_ends_the_command_and_that_is_no_red_run() {
    let project = Project::new();
    let run = project.shell("run yes | head -n 1");
    assert_eq!((&*run.stdout, &*run.stderr), ("y\n", ""));
    assert!(project.logs().is_empty());
}

#[test]
fn a_daemon_is_not_waited_for_and_can_still_print() {
    let project = Project::new();
    let script = "{ until [ -e over ]; do sleep 0.02; done; echo late; } & echo early";
    let mut child =
        project.command(&[], script).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    assert!(child.wait().unwrap().success());
    project.0.write("over", "");
    assert_eq!(child.wait_with_output().unwrap().stdout, b"early\nlate\n");
}

#[test]
fn a_crash_is_a_red_run_and_kills_us_in_the_same_way() {
    let project = Project::new();
    let output = project.command(&[], "ulimit -c 0; kill -SEGV $$").output().unwrap();
    assert_eq!(output.status.signal(), Some(11));
    assert_eq!(project.log_names(), ["0001-red.log"]);
}

#[test]
fn a_program_that_cannot_start_has_the_status_that_a_shell_gives() {
    let project = Project::new();
    project.0.write("plain", "echo no first line; exit 4\n");
    let missing = project.shell("run no-such-program");
    assert_says(&missing.stderr, "cannot run `no-such-program`");
    assert_eq!((missing.code, project.shell("run ./plain").code), (127, 126));
    std::fs::set_permissions(project.0.path("plain"), PermissionsExt::from_mode(0o755)).unwrap();
    let run = project.shell("run ./plain");
    assert_eq!((run.code, &*run.stdout), (4, "no first line\n"));
}

#[test]
fn the_commands_own_options_are_not_ours() {
    assert_eq!(
        Project::new().shell("run echo a --name b -- --prove").stdout,
        "a --name b -- --prove\n"
    );
}
