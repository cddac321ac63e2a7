use crate::support::{diff, show};
use crate::{coverage, downgrades, packages, pip_installs};

#[test]
fn a_script_installs_into_the_system_before_it_activates() {
    let log = format!(
        "$ pip install virtualenv && virtualenv env && source env/bin/activate\n{}\
created virtual environment CPython3.9.7.final.0-64 in 310ms
  creator CPython3Posix(dest=/builds/app/env, clear=False, global=False)
    added seed packages: pip==21.1, pip==21.3, wheel==0.37.0
$ pip install attrs\n{}",
        pip_installs("virtualenv-20.8.0"),
        pip_installs("attrs-21.2.0")
    );
    assert_eq!(
        packages(&log),
        ["default: virtualenv 20.8.0", "attrs 21.2.0", "pip", "wheel 0.37.0"]
    );
}

#[test]
fn a_virtualenv_that_is_addressed_by_path_is_not_the_one_on_path() {
    let log = format!(
        "$ python -m venv /opt/lint\n$ /opt/lint/bin/pip install ruff\n{}$ pip install six\n{}",
        pip_installs("ruff-0.4.0"),
        pip_installs("six-1.16.0")
    );
    assert_eq!(packages(&log), ["default: six 1.16.0", "ruff 0.4.0"]);
}

#[test]
fn installing_again_without_uninstalling_shows_another_environment() {
    let log = pip_installs("attrs-23.1.0 six-1.16.0") + &pip_installs("attrs-21.2.0");
    assert_eq!(packages(&log), ["attrs 23.1.0", "six 1.16.0", "environment: attrs 21.2.0"]);
    assert!(downgrades(&log).is_empty());
}

#[test]
fn names_hold_nothing_that_changes_from_run_to_run() {
    let name = |prefix: &str| {
        let log = format!(
            "Requirement already satisfied: six in {prefix}/lib/python3.11/site-packages (1.16.0)\n"
        );
        show(log)["scopes"][0]["name"].as_str().unwrap().to_owned()
    };
    assert_eq!(
        name("/home/docs/checkouts/readthedocs.org/user_builds/app/envs/417"),
        "readthedocs"
    );
    assert_eq!(name("/home/ci/.cache/pypoetry/virtualenvs/my-app-Xy_3-kQz-py3.11"), "my-app");
    assert_eq!(name("/tmp/tmpq1w2e3r4"), "virtualenv");
    for system in [
        "/usr/local",
        "/opt/hostedtoolcache/Python/3.11.4/x64",
        "/home/ci/.pyenv/versions/3.11.4",
        "/opt/conda",
    ] {
        assert_eq!(name(system), "default", "{system}");
    }
}

#[test]
fn a_quiet_install_is_a_gap_until_a_listing_fills_it() {
    let quiet = format!(
        "$ pip install six\n{}$ pip install -qU attrs\n$ make\n",
        pip_installs("six-1.16.0")
    );
    assert_eq!(coverage(&quiet), "quiet");
    assert_eq!(coverage(&format!("{quiet}$ pip freeze\nattrs==23.1.0\nsix==1.16.0\n")), "complete");
}

#[test]
fn the_hosts_packages_are_not_compared_with_a_virtualenv_that_was_never_filled() {
    let host = format!("$ pip install poetry\n{}", pip_installs("poetry-1.8.2"));
    let old = format!(
        "{host}$ poetry install\nCreating virtualenv app in /src/.venv
Package operations: 1 install, 0 updates, 0 removals\n  - Installing six (1.16.0)\n"
    );
    let changes = diff(&old, &host)["changes"].as_array().unwrap().clone();
    assert_eq!(
        (changes.len(), &changes[0]["name"], &changes[0]["change"]),
        (1, &"six".into(), &"unknown".into())
    );
}

#[test]
fn pytests_header_belongs_to_the_environment_that_holds_that_version() {
    let log = format!(
        "$ a/bin/pip install pytest\n{}$ b/bin/pip install six\n{}$ ./test.sh
platform linux -- Python 3.11.4, pytest-7.4.0, pluggy-1.2.0\nplugins: cov-4.1.0\n",
        pip_installs("pytest-7.4.0"),
        pip_installs("six-1.16.0")
    );
    assert_eq!(packages(&log), ["pluggy 1.2.0", "pytest 7.4.0", "b: six 1.16.0"]);
}

#[test]
fn a_virtualenv_that_is_made_again_starts_empty() {
    let round = |list| {
        format!(
            "$ rm -rf env && python -m venv env && env/bin/pip install -r r.txt\n{}",
            pip_installs(list)
        )
    };
    let log = round("attrs-23.1.0 six-1.16.0") + &round("attrs-21.2.0");
    assert_eq!((packages(&log), downgrades(&log)), (vec!["attrs 21.2.0".to_owned()], vec![]));
}

#[test]
fn an_echoed_install_of_what_is_there_already_shows_another_environment() {
    let round = |flag, list| format!("$ pip install {flag} -r r.txt\n{}", pip_installs(list));
    let first = round("", "attrs-23.1.0 idna-3.7 six-1.16.0");
    let log = first.clone() + &round("", "attrs-21.2.0 six-1.16.0");
    assert_eq!((packages(&log).len(), downgrades(&log)), (5, vec![]));
    let over = first + &round("-I", "attrs-21.2.0 six-1.16.0");
    assert_eq!(downgrades(&over), ["attrs 23.1.0 21.2.0"]);
}

#[test]
fn an_environment_called_default_is_not_the_machines_own() {
    let log = format!(
        "$ /usr/bin/pip install ruff\n{}$ .pixi/envs/default/bin/pip install six\n{}",
        pip_installs("ruff-0.4.0"),
        pip_installs("six-1.16.0")
    );
    assert_eq!(packages(&log), ["default: ruff 0.4.0", "six 1.16.0"]);
}

#[test]
fn the_python_of_a_container_job_is_the_machines_own() {
    let log = "Requirement already satisfied: six in /__t/Python/3.11.4/x64/lib/python3.11/site-packages (1.16.0)\n";
    assert_eq!(show(log)["scopes"][0]["name"], "default");
}

#[test]
fn the_copy_that_tox_makes_of_itself_is_never_main() {
    let log = ".tox create: /src/.tox/.tox\n.tox installed: pluggy==1.0.0,tox==3.28.0\npy39 installed: six==1.16.0\n";
    assert_eq!(packages(log), ["six 1.16.0", "tox: pluggy 1.0.0", "tox: tox 3.28.0"]);
}

#[test]
fn a_folder_names_the_environment_whose_versions_it_holds() {
    let log = pip_installs("attrs-23.1.0 six-1.16.0")
        + &pip_installs("idna-3.7 six-1.15.0")
        + "Requirement already satisfied: six in ./api/lib/python3.12/site-packages (1.16.0)\n";
    assert_eq!(
        packages(&log),
        ["attrs 23.1.0", "six 1.16.0", "environment: idna 3.7", "environment: six 1.15.0"]
    );
}

#[test]
fn a_listing_belongs_to_the_tox_environment_that_it_ends() {
    let log = "py38 create: /src/.tox/py38\npy38 run-test: commands[0] | pip freeze\nidna==3.7\nsix==1.16.0
py39 create: /src/.tox/py39\npy39 installed: six==1.15.0\n";
    assert_eq!(packages(log), ["idna 3.7", "six 1.16.0", "py39: six 1.15.0"]);
}

#[test]
fn two_interpreters_of_one_machine_are_two_environments() {
    let found = "Requirement already satisfied: six in /usr/lib/python3.8/site-packages (1.16.0)";
    let log = format!(
        "$ python3.12 -m pip install numpy\n{}$ python3.8 -m pip install six numpy\n{found}\n{}",
        pip_installs("numpy-2.1.0"),
        pip_installs("numpy-1.24.4")
    );
    assert_eq!(packages(&log), ["default: numpy 2.1.0", "numpy 1.24.4", "six 1.16.0"]);
    assert!(downgrades(&log).is_empty());
}
