use crate::support::{diff, facts, show};
use crate::{coverage, downgrades, field, packages, pip_installs};

#[test]
fn a_package_from_before_the_log_can_be_downgraded() {
    let log = "Collecting scipy<1.9
Installing collected packages: scipy
  Attempting uninstall: scipy
    Found existing installation: scipy 1.11.4
    Uninstalling scipy-1.11.4:
      Successfully uninstalled scipy-1.11.4
Successfully installed scipy-1.8.1
";
    assert_eq!(downgrades(log), ["scipy 1.11.4 1.8.1"]);
    assert_eq!(show(log)["downgrades"][0]["forced_by"]["specifier"], "<1.9");
}

#[test]
fn an_old_pip_states_a_version_only_through_an_exact_pin() {
    let log = "Requirement already satisfied (use --upgrade to upgrade): nose in /usr/lib/python2.7/dist-packages
Requirement already satisfied (use --upgrade to upgrade): mock==1.0.1 in /usr/lib/python2.7/dist-packages (from -r dev.txt (line 2))
";
    assert_eq!(packages(log), ["mock 1.0.1", "nose"]);
}

#[test]
fn windows_paths_name_the_environment() {
    let log = r"Requirement already satisfied: Rich>=13 in d:\a\app\.venv\lib\site-packages (from -r needs.txt (line 1)) (13.7.0)";
    assert_eq!(packages(log), ["rich 13.7.0"]);
    assert_eq!(show(log)["scopes"][0]["name"], ".venv");
}

#[test]
fn other_installers_that_use_pips_words_install_no_python_package() {
    let log = format!(
        "{}Fetching rake-13.1.0.gem\nSuccessfully installed rake-13.1.0\n1 gem installed\n$ ./setup.sh
Successfully installed Try-Tiny-0.31\n1 distribution installed\nSuccessfully installed 'helper'\nSuccessfully installed the toolchain\n",
        pip_installs("six-1.16.0")
    );
    assert_eq!(packages(&log), ["six 1.16.0"]);
}

#[test]
fn prose_that_starts_as_pip_does_leaves_the_environment_complete() {
    let log = format!(
        "{}Collecting coverage data\nProcessing /data/input.csv\nProcessing ./assets\n",
        pip_installs("six-1.16.0")
    );
    assert_eq!(coverage(&log), "complete");
}

#[test]
fn a_list_that_is_cut_short_does_not_state_its_last_version() {
    let log = "Installing collected packages: a, b, c\nSuccessfully installed a-1.0 b-2.1";
    assert_eq!((packages(log), coverage(log)), (vec!["a 1.0".to_owned()], "unfinished".to_owned()));
}

#[test]
fn a_retry_makes_up_for_a_failed_install() {
    let failed = "$ pip install lxml\nCollecting lxml\nERROR: Could not install packages due to an OSError: reset\n";
    assert_eq!(coverage(&format!("{}{failed}", pip_installs("six-1.16.0"))), "unfinished");
    assert_eq!(
        coverage(&format!("{failed}$ pip install lxml\n{}", pip_installs("lxml-5.1.0"))),
        "complete"
    );
}

#[test]
fn the_environment_of_python_m_build_is_throwaway() {
    let log = format!(
        "{}* Installing packages in isolated environment... (flit_core)\n{}* Building sdist...\n",
        pip_installs("build-0.10.0"),
        pip_installs("flit_core-3.9.0")
    );
    assert_eq!(packages(&log), ["build of project: flit-core 3.9.0", "build 0.10.0"]);
}

#[test]
fn a_target_folder_is_found_among_several_commands() {
    let log = format!(
        "$ pip install -U pip && pip install --target vendor tomli
Requirement already satisfied: pip in /usr/local/lib/python3.12/site-packages (24.0)\n{}",
        pip_installs("tomli-2.0.1")
    );
    assert_eq!(packages(&log), ["pip 24.0", "vendor: tomli 2.0.1"]);
}

#[test]
fn a_repository_is_recorded_at_the_commit_that_was_installed() {
    let log = "Collecting git+https://git.example/lab/gizmo.git@main
  Resolved https://git.example/lab/gizmo.git to commit 0a1b2c3
Obtaining file:///home/ci/project
Installing collected packages: gizmo, app
Successfully installed app-0.1 gizmo-2.0
";
    assert_eq!(field(log, "gizmo", "source"), "git+https://git.example/lab/gizmo.git@0a1b2c3");
    assert_eq!(field(log, "app", "source"), "project");
}

#[test]
fn a_pip_that_traces_nothing_is_not_said_to_have_been_asked() {
    let log = format!("$ pip install flask\n{}", pip_installs("click-8.0.0 flask-2.0.0"));
    assert_eq!(field(&log, "flask", "required_by")[0]["by"], "command-line");
    assert_eq!(field(&log, "click", "required_by")[0]["by"], "unstated");
}

#[test]
fn the_upgrade_notice_gives_the_installed_pip() {
    let log = format!(
        "{}[notice] A new release of pip is available: 23.1 -> 24.2\n",
        pip_installs("six-1.16.0")
    );
    assert_eq!(facts(&show(log), "tool"), ["pip 23.1"]);
}

#[test]
fn what_a_failed_build_never_reached_is_unknown() {
    let start = format!("$ pip install six\n{}$ make\n", pip_installs("six-1.16.0"));
    let old = format!("{start}$ pip install twine\n{}", pip_installs("twine-5.0.0"));
    let new = format!("{start}make: *** [Makefile:3: all] Error 1\n");
    assert_eq!(diff(&old, &new)["changes"][0]["change"], "unknown");
    assert_eq!(diff(&new, &old)["changes"][0]["change"], "unknown");
}

#[test]
fn a_pip_that_replaced_itself_is_the_new_one() {
    let log = "$ pip --version\npip 23.1 from /usr/lib/python3/dist-packages/pip (python 3.11)\n$ pip install -U pip
Installing collected packages: pip\n      Successfully uninstalled pip-23.1\nSuccessfully installed pip-24.2\n";
    assert!(facts(&show(log), "tool").contains(&"pip 24.2".to_owned()));
}

#[test]
fn fetching_metadata_starts_no_build() {
    let log = "Processing /src\nCollecting six (from app==1.0)
  Obtaining dependency information for six from https://files.example/six-1.16.0-py3-none-any.whl.metadata
  Created wheel for app: filename=app-1.0-py3-none-any.whl
Installing collected packages: six, app\nSuccessfully installed app-1.0 six-1.16.0\n";
    assert_eq!(show(log)["scopes"].as_array().unwrap().len(), 1);
}

#[test]
fn pip_10_has_its_own_words_for_what_it_leaves_alone() {
    let log = "Requirement not upgraded as not directly required: six in /usr/lib/python3/dist-packages (from arrow) (1.11.0)\n";
    assert_eq!(packages(log), ["six 1.11.0"]);
}

#[test]
fn the_project_is_known_in_any_spelling_of_its_folder() {
    for folder in ["$SRC_DIR", "%SRC_DIR%", r"c:\users\ci user\app", r"e:\a\app"] {
        let log = format!(
            "Processing {folder}\nInstalling collected packages: app\nSuccessfully installed app-0.1\n"
        );
        assert_eq!(field(&log, "app", "source"), "project", "{folder}");
    }
}

#[test]
fn a_user_install_shadows_the_systems_package() {
    let log = format!(
        "Requirement already satisfied: six in /usr/lib/python3/dist-packages (1.15.0)
Defaulting to user installation because normal site-packages is not writeable\n{}",
        pip_installs("six-1.16.0")
    );
    assert_eq!(packages(&log), ["six 1.16.0"]);
}
