use crate::support::diff;
use crate::{coverage, downgrades, field, packages};

const UV_SYNC: &str = "$ uv sync\nCreating virtual environment at: .venv\nResolved 9 packages in 2ms\nInstalled 1 package in 3ms\n + six==1.16.0\n";

#[test]
fn uvs_tools_and_locks_leave_the_project_alone() {
    let log = format!(
        "{UV_SYNC}$ uvx mypy\nInstalled 4 packages in 9ms\n$ uv lock\nResolved 9 packages in 1ms\n$ ./tools.sh
Resolved 1 package in 5ms\nInstalled 1 package in 1ms\n + ruff==0.5.0\nInstalled 1 executable: ruff\n"
    );
    assert_eq!(packages(&log), ["six 1.16.0", "ruff: ruff 0.5.0"]);
    assert_eq!(coverage(&log), "complete");
}

#[test]
fn uv_run_installs_without_listing() {
    assert_eq!(
        coverage(&format!("{UV_SYNC}$ uv run pytest\nInstalled 5 packages in 9ms\n")),
        "quiet"
    );
}

#[test]
fn a_restored_environment_shows_only_what_changed() {
    assert_eq!(
        coverage(
            "$ uv sync\nResolved 9 packages in 2ms\nInstalled 1 package in 3ms\n + six==1.16.0\n"
        ),
        "preexisting"
    );
    assert_eq!(coverage("$ poetry install\nNo dependencies to install or update\n"), "preexisting");
}

#[test]
fn uv_downloads_nothing_into_an_environment_when_it_fails() {
    let log = "$ uv sync\nCreating virtual environment at: .venv\nResolved 9 packages in 2ms\nDownloading numpy (16MiB)\n  × Failed to build `lxml==4.6.0`\n";
    assert_eq!((packages(log), coverage(log)), (vec![], "unfinished".to_owned()));
}

#[test]
fn poetry_one_uses_bullets_and_calls_a_downgrade_an_update() {
    let log = "Creating virtualenv app-Ab3dEf9h-py3.9 in /cache/virtualenvs\nInstalling dependencies from lock file
Package operations: 1 install, 1 update, 0 removals\n  • Installing six (1.16.0): Pending...\n  • Installing six (1.16.0)
  • Updating setuptools (65.0.0 -> 59.8.0)\nInstalling Poetry (1.1.0)\n";
    assert_eq!(packages(log), ["setuptools 59.8.0", "six 1.16.0"]);
    assert_eq!(downgrades(log), ["setuptools 65.0.0 59.8.0"]);
    assert_eq!(field(log, "six", "pinned"), true);
}

#[test]
fn poetrys_failed_operation_and_dry_run_install_nothing() {
    let plan = "Package operations: 2 installs, 0 updates, 0 removals\n  - Installing lxml (4.6.0)\n  - Installing six (1.16.0)\n";
    assert_eq!(packages(&format!("{plan}Cannot install lxml.\n")), ["six 1.16.0"]);
    let log = format!("{UV_SYNC}$ poetry install --dry-run\n{plan}");
    assert_eq!(packages(&log), ["six 1.16.0"]);
}

#[test]
fn the_projects_own_version_under_an_old_tox_is_no_drift() {
    let log = |version| {
        format!(
            "py36 create: /src/.tox/py36\npy36 inst: /src/.tox/dist/app-{version}.zip\npy36 installed: app=={version},six==1.10.0\n"
        )
    };
    let changes = diff(&log("1.0+g12"), &log("1.1+g34"))["changes"].clone();
    assert_eq!((changes.as_array().unwrap().len(), &changes[0]["project"]), (1, &true.into()));
}

#[test]
fn nox_sessions_are_scopes_and_quiet_until_they_list() {
    let session = |name| {
        format!(
            "nox > Creating virtual environment (virtualenv) using python3 in .nox/{name}\nnox > python -m pip install six\n"
        )
    };
    assert_eq!(coverage(&session("lint")), "quiet");
    let listed = |name, version| {
        format!(
            "{}nox > python -m pip freeze\nsix=={version}\nnox > Session {name} was successful.\n",
            session(name)
        )
    };
    assert_eq!(
        packages(&(listed("lint", "1.15.0") + &listed("tests", "1.16.0"))),
        ["lint: six 1.15.0", "six 1.16.0"]
    );
}

#[test]
fn composers_operations_are_not_poetrys() {
    let log = format!(
        "{UV_SYNC}$ composer install\nPackage operations: 1 install, 0 updates, 0 removals\n  - Installing psr/log (3.0.0)\n"
    );
    assert_eq!(
        (packages(&log), coverage(&log)),
        (vec!["six 1.16.0".to_owned()], "complete".to_owned())
    );
}

#[test]
fn the_first_poetry_lists_the_project_last() {
    let log = "Package operations: 1 install, 0 updates, 0 removals\n  - Installing six (1.14.0)\n  - Installing app (0.1.0)\n";
    assert_eq!(field(log, "app", "source"), "project");
}

#[test]
fn setup_py_install_names_what_it_adds() {
    let log = "Adding app 0.3 to easy-install.pth file\nAdding six 1.10.0 to easy-install.pth file\nFinished processing dependencies for app==0.3\n";
    assert_eq!(packages(log), ["app 0.3", "six 1.10.0"]);
    assert_eq!(field(log, "app", "source"), "project");
}

#[test]
fn a_mark_may_be_lost_to_the_consoles_encoding() {
    for bullet in ["\u{fffd}", "â€¢", "ΓÇó", r"\u2022"] {
        let log = format!(
            "Package operations: 1 install, 0 updates, 0 removals\n  {bullet} Installing six (1.16.0)\n"
        );
        assert_eq!(packages(&log), ["six 1.16.0"], "{bullet}");
    }
    let pdm = "Synchronizing working set with lock file: 1 to add, 0 to update, 0 to remove\n  ? Install six 1.16.0 successful\n";
    assert_eq!(packages(pdm), ["six 1.16.0"]);
}

#[test]
fn a_warning_between_uvs_counts_does_not_split_its_install() {
    let log = "$ uv pip install --python /opt/app/bin/python six==1.15.0\nResolved 1 package in 2ms\nUninstalled 1 package in 1ms
warning: Failed to hardlink files
         If the cache and the target are apart, this is expected.
         If this is intentional, choose a link mode.
Installed 1 package in 1ms\n - six==1.16.0\n + six==1.15.0\n";
    let scopes = crate::support::show(log)["scopes"].as_array().unwrap().clone();
    assert_eq!((scopes.len(), &scopes[0]["name"]), (1, &"app".into()));
}
