//! After a quiet install, the advice lists the environment which that install reached.

use std::process::Command;

use crate::logs::*;
use crate::support::{Scratch, facts, finish, show};

#[test]
fn each_installer_has_its_own_way_to_list() {
    let mamba = format!("{MAMBA}+ micromamba install -qy -n e fmt");
    let advice = [
        ("+ pip install -q six", "`pip freeze --all`"),
        (
            "+ 'my env/bin/python' -m pip install -q six",
            "`'my env/bin/python' -m pip freeze --all`",
        ),
        ("+ uv pip install -q --system six", "`uv pip freeze --system`"),
        ("+ uv run app\nInstalled 4 packages in 2ms", "`uv pip freeze`"),
        ("+ poetry install -q", "`poetry run pip freeze --all`"),
        ("+ tox\npy311: install_deps> python -I -m pip install six", "`tox --list-dependencies`"),
        (&mamba, "`micromamba list -n e`"),
    ];
    for (install, way) in advice {
        let said =
            Scratch::new().write("a", format!("{install}\n{PASSED}")).run(["show", "a"]).stdout;
        assert!(said.contains(way), "{said}");
    }
}

#[test]
fn a_diff_of_quiet_installs_names_the_line_to_add() {
    for (install, advises) in [("+ pip install -q six\n".to_owned(), true), (venv(), false)] {
        let scratch = Scratch::new();
        scratch.write("a", install.clone() + PASSED).write("b", install + FAILED);
        let said = scratch.run(["diff", "a", "b"]).stdout;
        assert_eq!(said.contains("pip freeze"), advises, "{said}");
    }
}

#[test]
#[ignore = "needs pip, uv and the package index"]
fn the_advice_completes_the_log_when_it_is_run() {
    let installs = [
        "python -m venv 'my env'; 'my env/bin/pip' install -q six==1.16.0",
        "uv venv -q env; uv pip install -q --python env six==1.16.0",
        "uv init -q --bare --name app; uv add -q six==1.16.0",
    ];
    for install in installs {
        let scratch = Scratch::new();
        let log_of = |script: &str| {
            let mut bash = Command::new("bash");
            bash.args(["-ec", &format!("exec 2>&1; set -x; {script}")]).env_remove("VIRTUAL_ENV");
            let run = finish(bash.current_dir(scratch.path("")));
            assert_eq!(run.code, 0, "{run:?}");
            run.stdout
        };
        let quiet = log_of(install);
        let said = scratch.write("a.log", &quiet).run(["show", "a.log"]).stdout;
        let advice = said.split_once("run `").unwrap().1.split('`').next().unwrap();
        let shown = show(quiet + &log_of(advice));
        assert!(facts(&shown, "python-package").contains(&"six 1.16.0".to_owned()), "{shown:#}");
        let scopes = shown["scopes"].as_array().unwrap();
        assert!(scopes.iter().all(|scope| scope["gap"].is_null()), "{shown:#}");
    }
}
