//! Puts a bare log into each framing, and saves it in each of the ways that people do.

pub type Wrap = fn(&str) -> String;
pub type Save = fn(&str) -> Vec<u8>;

const STAMP: &str = "2026-03-04T05:06:07.1234567Z ";

pub fn prefixed(prefix: &str, log: &str) -> String {
    log.split_terminator('\n').map(|line| format!("{prefix}{line}\n")).collect()
}

pub fn stamped(log: &str) -> String {
    prefixed(STAMP, log)
}

pub fn github_step(script: &str, output: &str) -> String {
    let title = script.lines().next().unwrap();
    let script: String = script.lines().map(|line| format!("\x1b[36;1m{line}\x1b[0m\n")).collect();
    stamped(&format!(
        "##[group]Run {title}\n{script}shell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}"
    ))
}

pub fn utf16(log: &str) -> Vec<u8> {
    format!("\u{feff}{}", log.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// What runs a build inside a CI job.
pub const RUNNERS: &[(&str, Wrap)] = &[
    ("bare", str::to_owned),
    ("BuildKit", |log| {
        format!("#4 [2/2] RUN ./ci.sh\n{}#4 DONE 9.1s\n", prefixed("#4 0.512 ", log))
    }),
    ("classic docker", |log| {
        format!("Step 2/2 : RUN ./ci.sh\n ---> Running in 0a1b2c3d4e5f\n{log}")
    }),
    ("TheRock's records", |log| {
        format!("BEGIN\t1770000000.5\nEXEC\t/src\t./ci.sh\n{}", prefixed("1.5\t", log))
    }),
    ("a label", |log| prefixed("[tiles configure] ", log)),
    ("VS Code", |log| prefixed("[build] ", log)),
];

pub const SERVICES: &[(&str, Wrap)] = &[
    ("none", str::to_owned),
    ("GitHub", |log| github_step("./ci.sh", log)),
    ("gh run view", |log| prefixed("unit (3.12)\tUNKNOWN STEP\t", &github_step("./ci.sh", log))),
    ("Azure", |log| {
        stamped(&format!("##[section]Starting: Build\n{log}##[section]Finishing: Build\n"))
    }),
    ("GitLab", |log| {
        let start =
            "\x1b[0Ksection_start:1770000000:step_script\r\x1b[0KExecuting \"step_script\" stage";
        prefixed("2026-03-04T05:06:07.123456Z 01O ", &format!("{start}\n$ ./ci.sh\n{log}"))
    }),
    ("Jenkins", |log| format!("[Pipeline] sh\n{}", prefixed("[2026-03-04T05:06:07.123Z] ", log))),
    ("Jenkins' page", |log| prefixed("05:06:07  ", &format!("[Pipeline] sh\n{log}"))),
    ("Travis", |log| format!("travis_time:start:0a1b\r\x1b[0K$ ./ci.sh\r\n{log}")),
    ("Buildkite", |log| {
        prefixed("\x1b_bk;t=1770000000000\x07", &format!("~~~ Running commands\n{log}"))
    }),
    ("Read the Docs", |log| {
        format!("[rtd-command-info] duration: 1, exit-code: 0\n./ci.sh\n{log}")
    }),
    ("TeamCity", |log| prefixed("[05:06:07] :\t [Step 1/2] ", log)),
    ("Cloud Build", |log| prefixed("Step #1 - \"build\": ", log)),
    ("Netlify", |log| prefixed("5:06:07 PM: ", log)),
    ("ts", |log| prefixed("Mar 04 05:06:07 ", log)),
    ("Compose", |log| prefixed("web-1  | ", log)),
    ("journald", |log| prefixed("Mar 04 05:06:07 box ci[412]: ", log)),
    ("git push", |log| prefixed("remote: ", log)),
    ("act", |log| prefixed("[CI/unit]   | ", log)),
];

const PROSE: &str = "# Nightly build is red\n\nIt worked on Friday.\nHere is the log:\n\n";

pub const SAVES: &[(&str, Save)] = &[
    ("as it is", |log| log.into()),
    ("CRLF", |log| log.replace('\n', "\r\n").into()),
    ("a BOM", |log| format!("\u{feff}{log}").into()),
    ("UTF-16", utf16),
    ("no final newline", |log| log.trim_end().into()),
    ("invalid bytes", |log| [b"\xe9t\xe9 \xff\xc3\n", log.as_bytes(), b"\x80\x81\n"].concat()),
    ("colour", |log| prefixed("\x1b[1;32m", &log.replace('\n', "\x1b[0m\n")).into()),
    ("colour as gh spells it", |log| prefixed("^[[32m", &log.replace('\n', "^[[0m\n")).into()),
    ("indented", |log| prefixed("    ", log).into()),
    ("indented under prose", |log| {
        format!("{PROSE}{}\nAny ideas?\n", prefixed("    ", log)).into()
    }),
    ("indented right under a title", |log| format!("Nightly\n{}", prefixed("    ", log)).into()),
    ("quoted", |log| format!("{PROSE}{}", prefixed("> ", log).replace("> \n", ">\n")).into()),
    ("fenced", |log| format!("{PROSE}```text\n{log}```\nAny ideas?\n").into()),
];
