//! The project is told from its dependencies by what the log shows of it.

use crate::variants::gate;
use crate::*;

/// The verdict on kiln's step from 1.0 to 1.1, in a log where `VER` is its version.
fn step(install: &str) -> String {
    let log = |version| pip_log("six-1.16.0") + &install.replace("VER", version);
    gate(&log("1.0"), &log("1.1"), &[])
}

fn by_pip(arguments: &str, line: &str) -> String {
    format!(
        "+ .venv/bin/pip install {arguments}\n{line}\nInstalling collected packages: kiln\nSuccessfully installed kiln-VER\n"
    )
}

fn by_uv(argument: &str, folder: &str) -> String {
    format!(
        "+ uv pip install --python .venv {argument}\nInstalled 1 package in 1ms\n + kiln==VER (from file://{folder}/{WHEEL})\n"
    )
}

const WHEEL: &str = "kiln-VER-py3-none-any.whl";

#[test]
fn what_the_build_made_may_change_its_version() {
    let found = by_pip(
        "--no-index -f out kiln",
        &format!("Looking in links: out\nProcessing ./out/{WHEEL}"),
    );
    for install in [
        by_pip("dist/*.whl", &format!("Processing ./dist/{WHEEL}")),
        by_uv("dist/*.whl", "/src/app/dist"),
        by_uv("dist/*.whl", "/src/app/dist") + &format!("+ pip freeze\nkiln @ file:///src/app/dist/{WHEEL}\nsix==1.16.0\n"),
        format!("+ python -m build -o out\nSuccessfully built kiln-VER.tar.gz and {WHEEL}\n{found}"),
        format!("+ poetry build\n  - Built {WHEEL}\n{found}"),
        format!("+ pip wheel . -w out\nProcessing /src/app\n  Created wheel for kiln: filename={WHEEL}\nSuccessfully built kiln\n{found}"),
        "+ python setup.py install\nAdding kiln VER-dev to easy-install.pth file\nProcessing dependencies for kiln===VER-dev\n".to_owned(),
    ] {
        assert_eq!(step(&install), "pass", "{install}");
    }
}

#[test]
fn a_wheel_from_elsewhere_is_a_dependency() {
    for install in [
        by_pip("/opt/kiln/dist/*.whl", &format!("Processing /opt/kiln/dist/{WHEEL}")),
        by_pip("deps/kiln/dist/*.whl", &format!("Processing ./deps/kiln/dist/{WHEEL}")),
        by_pip(
            "-f dist -r r.txt",
            &format!("Looking in links: dist\nProcessing ./dist/{WHEEL} (from -r r.txt (line 1))"),
        ),
        by_uv("/opt/kiln/dist/*.whl", "/opt/kiln/dist"),
        format!("Successfully built kiln-2.0.dev0.tar.gz\n{}", by_pip("kiln", "Collecting kiln")),
    ] {
        assert_eq!(step(&install), "drift !kiln", "{install}");
    }
}

#[test]
fn a_dependency_that_now_comes_from_a_folder_is_drift() {
    let log = |install: String, version| pip_log("six-1.16.0") + &install.replace("VER", version);
    let old = log(by_pip("kiln", "Collecting kiln"), "1.0");
    let new = log(by_pip("./kiln", "Processing ./kiln"), "9.0");
    assert_eq!(gate(&old, &new, &[]), "drift !kiln");
    for lock in [&old, "kiln==1.0\nsix==1.16.0\n"] {
        assert_eq!(judged(&pair(lock, &new), &[]), "drift !kiln");
    }
}

#[test]
fn a_lock_may_list_a_package_by_its_path() {
    let build = pip_log("six-1.16.0") + &by_uv("/opt/k.whl", "/opt").replace("VER", "1.0");
    assert_eq!(judged(&pair("six==1.16.0\n./libs/common\n", &build), &[]), "pass");
    assert_eq!(judged(&pair("six==1.16.0\n-e .\n", &build), &[]), "drift !kiln");
    let more = pip_log("kiln-1.0 six-1.16.0");
    assert_eq!(judged(&pair("six==1.16.0\n./libs/common\n", more), &[]), "drift !kiln");
}

#[test]
fn what_find_links_gave_is_pinned() {
    let export = |links| {
        let found = format!("{links}Processing ./wh/{WHEEL} (from -r r.txt (line 1))");
        let log = by_pip("-r r.txt", &found).replace("VER", "1.0");
        pair("", log).run(["lock", "new", "--format", "requirements"]).stdout
    };
    assert_eq!(entries(&export("Looking in links: /opt/wheels, wh\n")), ["kiln==1.0"]);
    assert_eq!(export(""), "");
}

#[test]
fn what_is_cloned_beside_the_project_is_a_dependency() {
    let clone = "+ git clone --depth 1 https://git.example/acme/kiln.git\n";
    let kiln = by_pip("./kiln", "Processing ./kiln");
    let app =
        by_pip(".", "Processing /src/app").replace("kiln-VER", "app-1.0").replace("kiln", "app");
    assert_eq!(step(&format!("{app}{clone}{kiln}")), "drift !kiln");
    assert_eq!(step(&format!("{clone}{kiln}")), "pass");
    assert_eq!(step(&format!("{clone}{app}{kiln}")), "pass");
    assert_eq!(step(&format!("{app}{kiln}{clone}")), "pass");
}
