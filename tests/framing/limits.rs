//! Past each limit the cut is stated, and the rest of the log is still read.

use crate::support::{facts, show};

/// Reads `body` followed by an install and a failure, neither of which may be lost.
fn is_cut(body: String, words: &str) {
    let shown =
        show(body + "\n$ ./ci.sh\nSuccessfully installed six-1.16.0\nmake: *** [all] Error 2\n");
    assert!(shown["incomplete"].to_string().contains(words), "{}", shown["incomplete"]);
    assert_eq!(facts(&shown, "python-package"), ["six 1.16.0"]);
    assert_eq!(shown["outcome"], "failure");
}

fn repeated(times: usize, line: impl Fn(usize) -> String) -> String {
    (1..=times).map(line).collect()
}

#[test]
fn a_long_line() {
    is_cut("x".repeat(3 << 20), "1048576 bytes of 1 line");
}

#[test]
fn a_long_script() {
    is_cut(format!("$ true \\\n{}", "word \\\n".repeat(50_000)), "262144 bytes of a script");
}

#[test]
fn many_steps() {
    is_cut("+ true\n".repeat(20_001), "20000 steps");
}

#[test]
fn much_output_in_many_steps() {
    let step = format!("+ ./step\n{}", "x\n".repeat(200));
    is_cut(step.repeat(1100), "bytes of steps' output");
}

#[test]
fn many_jobs() {
    is_cut(
        repeated(1001, |job| format!("job {job}\tstep\t2026-03-04T05:06:07.1234567Z x\n")),
        "1000 jobs",
    );
}

#[test]
fn many_streams_at_once_or_deep_inside_each_other() {
    is_cut(repeated(100, |step| format!("#{step} 0.1 x\n")), "48 interleaved streams");
    is_cut("[a configure] ".repeat(10_000), "6 deep");
}

#[test]
fn many_stages() {
    is_cut(
        repeated(1001, |stage| format!("#1 [s{stage} 2/3] COPY . .\n")),
        "1000 container stages",
    );
}

#[test]
fn a_large_printed_file() {
    is_cut(
        format!("$ cat data.json\n{}", format!("{}\n", "x".repeat(999)).repeat(5000)),
        "bytes of printed files",
    );
}
