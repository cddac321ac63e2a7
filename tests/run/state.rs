//! What is remembered, what is said of it, and the commands that read it.

use crate::*;

#[test]
fn a_green_run_says_one_line_and_a_red_one_is_explained_against_the_last_green() {
    let project = Project::new();
    project.run(&[], "echo 'Successfully installed clay-0.9 kiln-1.0'");
    assert_eq!(
        project.run(&[], GREEN).stderr,
        "builddrift: green, with 1 change since the last green run\n"
    );
    for _ in 0..2 {
        let run = project.run(&["--name", "sh build.sh"], RED);
        assert_eq!((run.code, &*run.stdout), (3, "Successfully installed clay-1.1 kiln-2.0\n"));
        for expected in [
            "0002-green.log: passed",
            "failed in `sh build.sh`",
            "Likely cause\n  kiln 1.0 → 2.0",
            "try: kiln==1.0",
        ] {
            assert_says(&run.stderr, expected);
        }
    }
}

#[test]
fn with_no_green_run_of_its_name_it_explains_from_nothing() {
    let project = Project::new();
    project.run(&["--name", "docs"], GREEN);
    let report = project.report(RED);
    assert_eq!(report["baseline"]["kind"], "none");
    let line = report["error"]["line"].as_u64().unwrap() as usize;
    let log = project.0.read(report["new"]["name"].as_str().unwrap());
    assert_eq!(log.lines().nth(line - 1), report["error"]["text"].as_str());
}

#[test]
fn the_status_decides_whatever_the_output_says() {
    let project = Project::new();
    project.run(&[], "echo '== 1 failed in 0.1s =='; echo \"+ echo 'open\"");
    project.run(&[], "echo '== 3 passed in 0.1s =='; echo '+ true'; exit 1");
    let outcome = |log: &PathBuf| support::show(std::fs::read(log).unwrap())["outcome"].clone();
    assert_eq!(Vec::from_iter(project.logs().iter().map(outcome)), ["success", "failure"]);
}

#[test]
fn the_suffix_names_the_reports_format_and_a_green_run_replaces_a_red_report() {
    let project = Project::new();
    project.run(&[], GREEN);
    for (file, start) in
        [("why.md", "#"), ("out/why.HTML", "<!"), ("why.json", "{"), ("why.txt", ".builddrift/")]
    {
        project.run(&["--report", file], RED);
        let report = project.0.read(file);
        assert!(report.starts_with(start) && report.contains("kiln==1.0"), "{report}");
    }
    project.run(&["--report", "why.md"], GREEN);
    assert_says(&project.0.read("why.md"), "Nothing to explain");
}

#[test]
fn other_commands_read_the_state_folder() {
    let project = Project::new();
    for script in [GREEN, GREEN, RED, RED] {
        project.run(&["--name", "Unit tests"], script);
    }
    let json =
        |arguments: &[&str]| project.0.run([arguments, &["--format", "json"]].concat()).json();
    assert_eq!(json(&["history", ".builddrift"])["builds"].as_array().unwrap().len(), 4);
    assert_eq!(
        json(&["history", ".builddrift", "--last", "3"])["builds"].as_array().unwrap().len(),
        3
    );
    for command in ["diff", "explain"] {
        let report = json(&[command, ".builddrift"]);
        assert!(report["old"]["name"].as_str().unwrap().ends_with("0002-green.log"));
        assert!(report["new"]["name"].as_str().unwrap().ends_with("0004-red.log"));
        assert_eq!(report["suspects"][0]["name"], "kiln");
    }
    assert_says(&project.0.run(["lock", ".builddrift"]).stdout, "kiln = \"1.0\"");

    project.run(&["--name", "docs"], RED);
    let several = project.0.run(["history", ".builddrift"]);
    assert_eq!(several.code, 2);
    assert_says(&several.stderr, "give --job one of docs, unit-tests-");
    let listed = several.stderr.trim_end().rsplit(' ').next().unwrap();
    for name in ["Unit tests", listed] {
        assert_eq!(json(&["diff", ".builddrift", "--job", name])["suspects"][0]["name"], "kiln");
    }
    assert_says(&project.0.run(["diff", ".builddrift", "--job", "docs"]).stderr, "no green run");
    assert_says(&project.0.run(["history", ".builddrift/runs-1/docs"]).stderr, "holds one run");
}

#[test]
fn a_name_is_never_a_path_and_names_that_look_alike_stay_apart() {
    let project = Project::new();
    let names = ["../../up", "a b", "a-b", "A-B", "", "é", &"long".repeat(200)];
    for name in names {
        assert_says(&project.run(&["--name", name], "true").stderr, "remembered");
    }
    assert_eq!(project.0.path(".builddrift/runs-1").read_dir().unwrap().count(), names.len() + 1);
    assert_eq!(project.0.read(".builddrift/runs-1/.gitignore"), "*\n");
}

#[test]
fn old_runs_and_names_go_but_never_the_last_green() {
    let project = Project::new();
    project.run(&["--name", "job"], GREEN);
    for number in 2..50 {
        project.0.write(&format!(".builddrift/runs-1/job/{number:04}-red.log"), "");
    }
    for number in 0..120 {
        std::fs::create_dir(project.0.path(&format!(".builddrift/runs-1/old-{number}"))).unwrap();
    }
    project.run(&["--name", "job"], RED);
    assert_eq!(project.log_names()[..2], ["0001-green.log", "0021-red.log"]);
    assert_eq!(project.0.path(".builddrift/runs-1").read_dir().unwrap().count(), 101);
    project.0.write(".builddrift/runs-1/job/0049-red.log", vec![b'\n'; 9 << 20]);
    project.run(&["--name", "job"], RED);
    assert_eq!(project.log_names(), ["0001-green.log", "0050-red.log", "0051-red.log"]);
}

#[test]
fn runs_at_once_are_all_kept() {
    let project = Project::new();
    let mut command = project.command(&[], GREEN);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let children: Vec<_> = (0..6).map(|_| command.spawn().unwrap()).collect();
    for child in children {
        let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        assert!(said.starts_with("builddrift: green"), "{said}");
    }
    assert_eq!(project.log_names(), Vec::from_iter((1..=6).map(|n| format!("000{n}-green.log"))));
}

#[test]
fn a_long_output_is_kept_small_with_the_install_and_the_error_from_its_middle() {
    let project = Project::new();
    let noise =
        "yes 'cc -O2 -I/src/include -c /src/lib/shapes.c -o shapes.o' | head -c 2000000; echo";
    let build = |packages, error, status| {
        format!(
            "{{\n{noise}; echo 'Successfully installed {packages}'; {noise}; echo \"{error}\"; {noise}\n}}; exit {status}"
        )
    };
    let traceback = "Traceback (most recent call last):\n  File \\\"/env/lib/python3.12/site-packages/kiln/oven.py\\\", \
        line 3, in fire\n    heat()\nValueError: too hot";
    project.run(&[], &build("clay-1.0 kiln-1.0", "", 0));
    let report = project.report(&build("clay-1.1 kiln-2.0", traceback, 1));
    assert_eq!(report["error"]["text"], "ValueError: too hot");
    assert_eq!(report["suspects"][0]["name"], "kiln");
    assert!(project.logs().iter().all(|log| log.metadata().unwrap().len() < 2 << 20));
}

#[test]
fn no_secret_is_kept_though_the_command_prints_them_as_they_are() {
    let project = Project::new();
    let variables = [
        ("DEPLOY_TOKEN", "plum-orchard-42"),
        ("db_password", "swordfish"),
        ("SECRET_KEY_BASE", "correct horse battery"),
        ("SIGNING_KEY", "first-line-of-key\nsecond-line-of-key"),
    ];
    let printed = "ghp_0123456789abcdefghij0123456789 https://me:hunter2hunter2@host/simple\n\
        -----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEAxxxxxxxxxxxxxxxx\nyyyy==\n-----END RSA PRIVATE KEY-----";
    let script = format!(
        "echo \"ValueError: $DEPLOY_TOKEN, $db_password, $SECRET_KEY_BASE, $SIGNING_KEY, $2, ladybird99\"\n\
        printf 'plum-\\033[1morchard-42\\n'; echo '{printed}'; echo 'swordfishing in /srv/keys/deploy.pem'; exit 1"
    );
    let mut command = project.command(&["--report", "why.html"], &script);
    command.args(["--api-token", "marmalade77"]).envs(variables);
    command
        .env("DATABASE_URL", "postgres://me:ladybird99@db/app")
        .env("TOKEN_FILE", "/srv/keys/deploy.pem");
    let run = support::finish(&mut command);
    assert_says(&run.stdout, "plum-orchard-42, swordfish, correct horse battery");
    let log = std::fs::read_to_string(&project.logs()[0]).unwrap();
    let kept = format!("{log}{:?}{}{}", project.logs(), run.stderr, project.0.read("why.html"));
    for secret in [
        "orchard",
        "swordfish,",
        "horse",
        "line-of-key",
        "marmalade",
        "ladybird",
        "ghp_0",
        "hunter2",
        "MIIE",
        "yyyy",
    ] {
        assert!(!kept.contains(secret), "{secret} in {kept}");
    }
    assert_says(&log, "\nswordfishing in /srv/keys/deploy.pem\n");
}

#[test]
fn a_version_1_state_folder_opens_whole_and_takes_more_runs() {
    let (project, frozen) = (Project::new(), support::fixture("formats/state-1"));
    for log in support::logs_under(&frozen) {
        let name = log.strip_prefix(&frozen).unwrap().display();
        project.0.write(&format!(".builddrift/{name}"), std::fs::read(&log).unwrap());
    }
    let history = project.0.run(["history", ".builddrift", "--format", "json"]).json();
    let outcomes = history["builds"].as_array().unwrap().iter().map(|build| &build["outcome"]);
    assert_eq!(Vec::from_iter(outcomes), ["success", "success", "failure"]);
    assert_eq!(history["suspects"][0]["name"], "werkzeug");
    let green = project.0.run(["show", ".builddrift", "--format", "json"]).json();
    assert_eq!(
        support::facts(&green, "python-package"),
        ["idna 3.6", "markupsafe 3.0.4", "werkzeug 2.3.8"]
    );
    assert!(green["started"].as_str().unwrap().starts_with("2026-12-29T05:31"));
    assert_eq!(green["incomplete"], serde_json::json!([]));
    let run = project.run(&["--name", "Nightly tests"], RED);
    assert_says(&run.stderr, "0002-green.log: passed");
    assert_says(&run.stderr, "0004-red.log: failed");
}
