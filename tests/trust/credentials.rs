//! Credentials and control characters reach no output, and nothing else is masked.

use crate::support::{Scratch, facts, show};

const SECRET: &str = "Zq7hunter2Wx9";

/// Each holds `%` where the secret goes.
const LEAKS: &[&str] = &[
    "https://ci:%@index.example/simple",
    "https://ci@corp.example:%@index.example/simple",
    "https://ci:p@%@index.example/simple",
    "https://ci:a/%@index.example/simple",
    "https://ci:$%!@index.example/simple",
    "https://%@git.example/a.git",
    "https://%:x-oauth-basic@git.example/a.git",
    "redis://:%@cache.example:6379",
    "https://conda.example/t/ab-%-0000/team",
    "https://files.example/a.whl?X-Amz-Signature=%&a=1",
    "https://files.example/a.whl?a=1&sig=%",
    "https://git.example/a?private_token=%",
    "API_TOKEN=%",
    "API_TOKEN=\"two %\"",
    "API_TOKEN=\\\"%\\\"",
    "API_TOKEN=$2b$%",
    "DB_PASSWORD=a&%",
    "DB_PASSWORD=a\"%",
    "'-DDB_PASSWORD=two %'",
    "-DSIGNING_KEY:STRING=%",
    "TOKEN=${A},PASSWORD=%",
    "USE_TOKEN=%",
    "AWS_SECRET_ACCESS_KEY=/a/%",
    "SECRET_KEY_BASE=%",
    "AccountKey=%;x",
    "//registry.example/:_authToken=%",
    "NPM_TOKEN: %",
    "NPM_TOKEN = %",
    "{\"client_secret\":\"%\"}",
    "{'password': '%'}",
    "--password %",
    "--api-key=%",
    "curl -s -u ci:% https://a.example",
    "curl -H 'X-Api-Key: %'",
    "curl -H 'Authorization: Basic %'",
    "Bearer abc%",
    "docker login -u ci -p % registry.example",
    "twine upload -u __token__ -p % dist/*",
    "poetry config pypi-token.pypi %",
    "poetry config http-basic.team ci %",
    "anaconda -t % upload",
    "machine a.example login ci password %",
    "ghp_000000%",
    "pip download --proxy ci:%@proxy.example:3128 six",
    "DSN=app:%@tcp(db:3306)/shop",
    "https:\\/\\/ci:%@index.example",
    "https://hooks.chat.example/services/T000/B000/000%",
    "https://chat.example/api/webhooks/123456789012345678/%",
    "https://api.chat.example/bot123:000%/send",
    "https://maps.example/a?key=%",
    "\"-DDB_PASSWORD=two %\"",
    "\"-DDB_PASSWORD=it's %\"",
    "DB_PASSWORD=two\\ %",
    "DB_PASSWORD=\"a \\\" %\"",
    "mysqldump -u root -p%",
    "sshpass -p 'two %' ssh a.example",
    "docker login -u ci -p \"two %\"",
    "curl -su 'ci:two %' https://a.example",
    "codecov -t %",
    "redis-cli -h cache -a %",
    "aws configure set aws_secret_access_key %",
    "npm config set //registry.example/:_authToken %",
    "keytool -list -storepass %",
    "openssl pkcs12 -passin pass:%",
    "./migrate --db-pass %",
    "./upload -t %",
    "./upload --user ci:%",
    "echo % | docker login --password-stdin",
    "eyJhbGc.eyJzdWI.%",
];

const ORDINARY: &[&str] = &[
    "-DENABLE_TOKEN=ON",
    "-DWITH_AUTH=ldap",
    "-DLEXER_MAX_TOKEN=512",
    "-DWITH_LIBSECRET=AUTO",
    "-DCACHE_KEY=linux-x64",
    "-DTLS_PRIVATE_KEY=/etc/tls/key.pem",
    "-DTOKEN_FILE=tokens.txt",
    "-DCMAKE_PREFIX_PATH=/opt/rocm",
    "-DFORMAT_SIGNATURE=v2",
    "-DAPI_TOKEN=${API_TOKEN}",
    "-DAPI_TOKEN=$API_TOKEN",
    "tiktoken=0.7.0=py312_0",
    "tiktoken==0.7.0",
    "docker://alpine:3.20@sha256:00ff",
    "git+ssh://deploy@git.example/a.git@v1",
    "git+https://git.example:8443/a.git@v1",
    "[\"https://a.example\",\"ci@a.example\"]",
    "docker login -u ci && mkdir -p build",
    "give --token via a file",
    "unexpected token: brace",
    "sorted(rows, sort_key=name)",
    "login(token=self.token)",
    "KeyError: 'token'",
    "mkdir -p Release2024x64",
    "docker run -p 8080:80 -u 1000:1000 -t shop:1.2@sha256:00ff",
    "mysql -u root -p shop",
    "cargo test -p kiln-core2",
    "sshpass -e ssh -p 2222 a.example",
    "curl -U agent -o a.zip https://a.example",
    "clang -Rpass=inline --first-pass 2",
    "npm install a@npm:b@1.2.3",
    "mailto:ci@a.example",
    "https://git.example/a/hooks/pre-commit-configuration.yaml",
    "https://files.example/?next=https%3A%2F%2Fa.example%3A8443%2Fb",
];

/// A log that prints `text` in each kind of place that a report quotes.
fn log_with(text: &str) -> String {
    format!(
        "$ cat setup.cfg\n{text}\n\
         $ pip install kiln\nSuccessfully installed kiln-2.0\n\
         $ ./deploy {text}\n{text}\nWARNING: retrying {text}\n\
         Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    run({text} )\n\
         ValueError: refused {text}\n"
    )
}

const PLAIN: &str = "$ cat setup.cfg\nnone\n$ pip install kiln\nSuccessfully installed kiln-1.0\n\
    $ cmake -DA=1 ..\n-- Configuring done\n$ ./deploy now\nfine\n";

/// What every command prints of `input`, in every format.
fn every_output(name: &str, input: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("old.log", PLAIN).write(name, input);
    let commands: [(&[&str], &[&str]); 5] = [
        (&["show", name], &["text", "json", "html"]),
        (&["diff", "old.log", name], &["text", "json", "markdown", "html"]),
        (&["history", "old.log", name], &["text", "json", "html"]),
        (
            &["check", name, "--lock", "old.log"],
            &["text", "json", "markdown", "html", "github", "junit"],
        ),
        (&["lock", name], &["toml", "requirements", "conda", "cmake"]),
    ];
    let mut all = String::new();
    for (command, formats) in commands {
        for format in formats {
            let run = scratch.run(command.iter().chain(&["--format", format]));
            assert!(run.code < 2 || run.stderr.contains("nothing to export"), "{run:?}");
            all.extend([run.stdout, run.stderr]);
        }
    }
    all
}

fn assert_masked(output: &str) {
    assert_eq!(output.lines().find(|line| line.contains(SECRET)), None);
    assert!(output.contains("****"), "nothing was masked in {output}");
}

/// Each line as `diff` quotes it from a printed file.
fn quoted(lines: &[String]) -> String {
    let scratch = Scratch::new();
    scratch.write("old.log", PLAIN).write("new.log", PLAIN.replace("none", &lines.join("\n")));
    scratch.run(["diff", "old.log", "new.log"]).stdout
}

#[test]
fn each_form_of_credential_is_masked() {
    let mut lines: Vec<String> = LEAKS.iter().map(|leak| leak.replace('%', SECRET)).collect();
    lines.push(format!("--from https%3A%2F%2Fci%3A{SECRET}%40index.example"));
    lines.extend(["password = ", "  api_token: "].map(|name| format!("{name}{SECRET}")));
    let output = quoted(&lines);
    assert_masked(&output);
    let masked: Vec<&str> = output.lines().filter(|line| line.contains("****")).collect();
    assert_eq!(masked.len(), lines.len(), "{output}");
}

#[test]
fn ordinary_options_versions_and_messages_are_left_alone() {
    let mut lines: Vec<String> = ORDINARY.iter().map(|line| (*line).to_owned()).collect();
    lines.extend(
        ["tiktoken: 0.7.0", "token = lexer.next()", "InvalidToken: expired"].map(Into::into),
    );
    let output = quoted(&lines);
    for line in lines {
        assert!(output.contains(&line), "{line} is not in {output}");
    }
}

#[test]
fn masking_leaves_the_rest_of_a_command() {
    let log = format!(
        "$ export A_TOKEN={SECRET} X=a1; cmake -DA_SECRET=$X -DB_TOKEN=\"{SECRET}\" -DC=1 '-DD_KEY=a {SECRET}' -DE=2 ..\n"
    );
    let options = facts(&show(log + "-- Configuring done\n"), "cmake-option");
    assert_eq!(options, ["A_SECRET ****", "B_TOKEN ****", "C 1", "D_KEY ****", "E 2"]);
}

#[test]
fn no_output_of_a_log_holds_a_credential() {
    let url = format!("https://ci:{SECRET}@git.example");
    let facts = format!(
        "##[group]Run ./upload --token \\\n./upload --token \\\n  {SECRET}\nshell: /bin/bash\n\
         env:\n  PYPI_TOKEN: {SECRET}\n##[endgroup]\n\
         ##[group]Run ./ci.sh\n./ci.sh\nshell: /bin/bash\n##[endgroup]\n\
         + cmake -DAPI_TOKEN={SECRET} -DMIRROR={url}/a ..\n-- Configuring done\n\
         + pip freeze\nclay @ git+{url}/clay.git@00ff\nkiln==2.0\n"
    );
    assert_masked(&every_output("new.log", &(facts + &log_with(&url))));
    assert_masked(&every_output("new.log", &log_with(&format!("API_TOKEN=\x1b[1m{SECRET}"))));
}

#[test]
fn no_output_of_a_lockfile_holds_a_credential() {
    let url = format!("https://ci:{SECRET}@git.example");
    let cache = format!("API_TOKEN:STRING={SECRET}\nMIRROR:STRING={url}\n");
    assert_masked(&every_output("CMakeCache.txt", &cache));
    let pins = format!("--index-url {url}\nkiln==2.0\nclay @ git+{url}/clay.git@00ff\n");
    assert_masked(&every_output("requirements.txt", &pins));
}

#[test]
fn a_credential_that_is_written_into_a_lock_is_masked() {
    let lock = Scratch::new()
        .write("build.log", "$ cmake -DAPI_TOKEN=ON ..\n-- Configuring done\n")
        .run(["lock", "build.log"]);
    assert_masked(&every_output(
        "a.lock",
        &lock.stdout.replace("\"ON\"", &format!("\"{SECRET}\"")),
    ));
}

#[test]
fn no_output_holds_a_control_character() {
    let text = "a\x1b]0;title\x07b\x1bc\u{9b}31m\x07\x7f\u{202e}\u{85}\x0e\x1bP";
    let facts =
        format!("$ cmake -DA=x{text} ..\n-- Found Zip{text}: /a (found version \"1{text}\")\n");
    let name = if cfg!(unix) { "new\x1b[2J\x07.log" } else { "new.log" };
    let output = every_output(name, &(facts + &log_with(text)));
    let is_control = |c: &char| c.is_control() && *c != '\n' || *c == '\u{202e}';
    assert_eq!(output.chars().find(is_control), None);
    assert!(!output.contains("\\u001b") && output.contains("refused a"), "{output}");
}

#[test]
fn the_letters_of_a_setting_within_a_name_excuse_no_password() {
    let lines = ["ADMIN", "WAREHOUSE"].map(|name| format!("{name}_PASSWORD=velvet"));
    assert_eq!(quoted(&lines).matches("_PASSWORD=****").count(), 2);
}
