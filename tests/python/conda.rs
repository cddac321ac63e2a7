use crate::support::{facts, show};
use crate::{field, packages, pip_installs};

const PLAN: &str = "  environment location: /opt/miniforge3/envs/lab

The following packages will be downloaded:

    zstd-1.5.6                 |       ha6fb4c9_0         542 KB  conda-forge

The following NEW packages will be INSTALLED:

  python             conda-forge/linux-64::python-3.11.9-hb806964_0_cpython
  typing_extensions  conda-forge/noarch::typing_extensions-4.12.2-pyha770c72_0

";
const DONE: &str = "Executing transaction: ...working... done\n";

fn conda(log: &str) -> Vec<String> {
    facts(&show(log), "conda-package")
}

#[test]
fn a_plan_counts_once_it_is_carried_out() {
    assert!(conda(PLAN).is_empty());
    assert!(conda(&format!("{PLAN}Executing transaction: ...working... failed\n")).is_empty());
    let log = format!("{PLAN}Executing transaction: ...working...\na post-link message\ndone\n");
    assert_eq!(conda(&log), ["python 3.11.9", "typing_extensions 4.12.2"]);
    assert_eq!(field(&log, "python", "build"), "hb806964_0_cpython");
}

#[test]
fn later_transactions_update_and_remove() {
    let log = format!(
        "{PLAN}{DONE}  environment location: /opt/miniforge3/envs/lab
The following packages will be REMOVED:\n  typing_extensions-4.12.2-pyha770c72_0
The following packages will be DOWNGRADED:\n  python      3.11.9-hb806964_0_cpython --> 3.10.14-hd12c33a_0_cpython\n{DONE}"
    );
    assert_eq!(conda(&log), ["python 3.10.14"]);
}

#[test]
fn a_named_environment_beats_the_installers_base() {
    let log = "PREFIX=/home/ci/miniconda\ninstalling: python-2.7.9-1 ...\ninstalling: zlib-1.2.8-0 ...\ninstallation finished.
Package plan for installation in environment /home/ci/miniconda/envs/test:\nThe following NEW packages will be INSTALLED:
    python: 3.4.3-0\n#\n# To activate this environment, use:\n";
    assert_eq!(conda(log), ["base: python 2.7.9", "base: zlib 1.2.8", "python 3.4.3"]);
}

#[test]
fn conda_builds_environments_lose_their_time_stamps() {
    let plan = |folder| {
        PLAN.replace(
            "/opt/miniforge3/envs/lab",
            &format!("/opt/conda/conda-bld/app_1700000000/{folder}"),
        ) + DONE
    };
    let shown = show(plan("_h_env_placehold_placehold") + &plan("_build_env"));
    let scopes: Vec<_> = shown["scopes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|scope| format!("{} {}", scope["name"], scope["role"]))
        .collect();
    assert_eq!(scopes, [r#""build" "other""#, r#""host" "main""#]);
}

#[test]
fn pip_and_uv_share_a_conda_environment() {
    let log = format!(
        "$ micromamba run -n lab pip install six\n{}$ micromamba activate lab && uv pip install six==1.15.0
Resolved 1 package in 1ms\nUninstalled 1 package in 1ms\nInstalled 1 package in 1ms\n - six==1.16.0\n + six==1.15.0\n",
        pip_installs("six-1.16.0")
    );
    assert_eq!(packages(&log), ["six 1.15.0"]);
}

#[test]
fn a_listing_tells_pips_packages_from_condas() {
    let log = "# packages in environment at /opt/conda:\n#\n# Name    Version    Build  Channel
zlib      1.2.13     h5eee18b_0\nRich      13.7.1     pypi_0    pypi\n";
    assert_eq!(
        (conda(log), packages(log)),
        (vec!["zlib 1.2.13".to_owned()], vec!["rich 13.7.1".to_owned()])
    );
}

#[test]
fn an_explicit_lock_shows_only_what_it_links() {
    let linked = "$ micromamba create -n lab -f lock.txt\nTransaction starting\nLinking ca-certificates-2024.2.2-hbcca054_0\n";
    assert_eq!(conda(&format!("{linked}Transaction finished\n")), ["ca-certificates 2024.2.2"]);
    assert!(
        conda(&format!("{}$ make\nLinking libapp-1.2-static\n", pip_installs("six-1.16.0")))
            .is_empty()
    );
}

#[test]
fn early_mamba_has_no_signs() {
    let log = "Transaction\n  Prefix: /opt/conda/envs/lab\n  Package  Version  Build  Channel  Size\n  Install:
  zlib  1.2.11  h36c2ea0_1013  conda-forge/linux-64  86 KB\n  Remove:\n  six  1.15.0  py_0  installed  Cached\n  Summary:\nExecuting transaction: done\n";
    assert_eq!(conda(log), ["zlib 1.2.11"]);
}

#[test]
fn an_environment_file_installs_without_a_plan() {
    assert_eq!(show(format!("$ conda env create\n{DONE}"))["scopes"][0]["gap"], "quiet");
}

#[test]
fn a_name_that_is_cut_short_does_not_end_its_table() {
    let log = format!(
        "  environment location: /opt/conda/envs/lab\nThe following NEW packages will be INSTALLED:
  sphinxcontrib-ser~ conda-forge/noarch::sphinxcontrib-serializinghtml-1.1.5-pyhd8ed1ab_2
  zlib               conda-forge/linux-64::zlib-1.2.13-hd590300_5\n{DONE}  environment location: /opt/conda/envs/lab
The following packages will be UPDATED:
  certifi                                   pkgs/main --> conda-forge
  sphinxcontrib-ser~               1.1.5-pyhd8ed1ab_2 --> 1.1.9-pyhd8ed1ab_0
  unheard-of-and-lo~                            1.0-0 --> 1.1-0
  zlib                              1.2.13-hd590300_5 --> 1.3.1-h4ab18f5_1 None\n{DONE}"
    );
    assert_eq!(conda(&log), ["sphinxcontrib-serializinghtml 1.1.9", "zlib 1.3.1"]);
    assert!(field(&log, "zlib", "channel").is_null());
}

#[test]
fn an_environment_file_can_update_what_a_plan_showed() {
    let shown = show(format!("{PLAN}{DONE}$ conda env update --name lab\n{DONE}"));
    assert_eq!(
        (&shown["scopes"][0]["name"], &shown["scopes"][0]["gap"]),
        (&"lab".into(), &"quiet".into())
    );
}

#[test]
fn an_environment_files_pip_section_goes_to_that_environment() {
    let log = format!(
        "{}$ conda env create\n{DONE}Installing pip dependencies: ...working... Ran pip subprocess with arguments:
['/opt/conda/envs/lab/bin/python', '-m', 'pip', 'install', '-U', '-r', '/src/condaenv.a1b2.requirements.txt']
Pip subprocess output:\n{}",
        pip_installs("ruff-0.4.0"),
        pip_installs("six-1.16.0")
    );
    assert_eq!(packages(&log), ["default: ruff 0.4.0", "six 1.16.0"]);
}

#[test]
fn a_listing_that_is_cut_short_removes_nothing() {
    let listing = "# packages in environment at /opt/miniforge3/envs/lab:\npython     3.11.9     hb806964_0_cpython\n";
    assert_eq!(
        conda(&format!("{PLAN}{DONE}{listing}")),
        ["python 3.11.9", "typing_extensions 4.12.2"]
    );
}

#[test]
fn an_environment_that_is_made_again_starts_empty() {
    let again = PLAN.replace("typing_extensions", "toml");
    assert_eq!(conda(&format!("{PLAN}{DONE}{again}{DONE}")), ["python 3.11.9", "toml 4.12.2"]);
}

#[test]
fn another_programs_prefix_starts_no_plan() {
    let log = format!(
        "{}Prefix: /usr/local\n  zlib   1.2.11   found   system  yes\n",
        pip_installs("six-1.16.0")
    );
    assert_eq!(show(log)["scopes"].as_array().unwrap().len(), 1);
}

#[test]
fn nox_names_a_conda_environment_by_its_folder() {
    let log =
        "nox > Creating conda env in .nox/tests with python=3.9\nnox > python -m pip install six\n";
    assert_eq!(show(log)["scopes"][0]["name"], "tests");
}
