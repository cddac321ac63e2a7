//! Which commands `--prove` takes, and what it says of the others.

use std::os::unix::fs::PermissionsExt;

use crate::*;

/// What is said of a command whose programs install kiln 2 and fail.
fn refusal(command: &[&str]) -> String {
    let project = Project::new();
    project.run(&["--name", "job"], GREEN);
    let tox = "py: exit 1 (0.31 seconds) /src> python -m pytest -k 'a and b' pid=77";
    for program in [
        "bin/pip",
        "bin/uv",
        "bin/tox",
        "bin/make",
        "bin/micromamba",
        "bin/python",
        "env/bin/python",
    ] {
        project.0.write(program, "#!/usr/bin/awk BEGIN { system(\"sh red.sh\"); exit 1 }\n");
        std::fs::set_permissions(project.0.path(program), PermissionsExt::from_mode(0o755))
            .unwrap();
    }
    let said = if command[0] == "tox" { tox } else { "" };
    project.0.write("red.sh", format!("echo 'Successfully installed kiln-2.0'; echo \"{said}\""));
    project.0.write(
        "ci.sh",
        "set -e\n. env/bin/activate\npython -m pip install -q . || true\npython check.py\n",
    );
    project.0.write("env/bin/activate", "");
    let mut run = project.isolated(BUILDDRIFT);
    let run = support::finish(run.args(["run", "--name", "job", "--prove", "--"]).args(command));
    assert_eq!(run.code, 1, "{run:?}");
    run.stderr
}

#[test]
fn a_command_that_installs_or_picks_its_python_gets_the_bisect_command_for_its_failing_step() {
    let cases: [(&[&str], &str, &str); 8] = [
        (&["sh", "-c", "pip install -q . ; python check.py"], "`pip` installs", "python check.py"),
        (&["uv", "run", "-q", "--with", "six", "pytest", "-x"], "`uv` installs", "pytest -x"),
        (&["micromamba", "run", "-n", "ci", "pytest"], "`micromamba` installs", "pytest"),
        (&["tox", "-q"], "`tox` installs", "python -m pytest -k 'a and b'"),
        (&["env/bin/python", "check.py"], "does not take its Python from PATH", "python check.py"),
        (
            &["env", "PATH=env/bin:/usr/bin:/bin", "python", "check.py"],
            "setting PATH",
            "python check.py",
        ),
        (&["sh", "ci.sh"], "activates an environment", "python check.py"),
        (&["make", "test"], "no telling what `make` installs", "make test"),
    ];
    for (command, why, step) in cases {
        let said = refusal(command);
        assert_says(&said, why);
        let logs = ".builddrift/runs-1/job/0001-green.log .builddrift/runs-1/job/0002-red.log";
        assert_says(&said, &format!("builddrift bisect {logs} -- {step}\n"));
    }
}

#[test]
fn there_is_nothing_to_prove_without_a_green_run_or_a_failure() {
    let project = Project::new();
    assert_says(
        &project.run(&["--prove"], RED).stderr,
        "--prove is skipped: there is no green run",
    );
    assert_eq!(project.run(&["--prove"], GREEN).stderr.lines().count(), 1);
}
