//! Lockfiles and environments' folders, in the place of a log.

use crate::support::{facts, show};
use crate::*;

const PYTHON_LOCKS: [&str; 4] = ["uv.lock", "poetry.lock", "pylock.toml", "requirements.txt"];

fn inventory(name: &str) -> String {
    read_fixture(&format!("inventories/{name}"))
}

#[test]
fn a_lock_for_many_platforms_passes_any_build_that_it_allows() {
    for name in PYTHON_LOCKS {
        let against = |packages| judged(&pair(inventory(name), pip_log(packages)), &[]);
        assert_eq!(against("click-8.1.7 iniconfig-2.1.0"), "pass", "{name}");
        assert_eq!(against("click-8.1.7 iniconfig-2.3.1 six-1.17.0"), "pass", "{name}");
        assert_eq!(
            against("click-8.1.7 iniconfig-2.0.0 stray-1.0"),
            "drift !iniconfig !stray",
            "{name}"
        );
    }
}

#[test]
fn two_such_locks_differ_by_what_either_lacks() {
    let lock = inventory("uv.lock");
    assert_eq!(
        judged(&pair(&lock, lock.replace("\"mdurl\"", "\"mdit\"")), &[]),
        "drift !mdit !mdurl"
    );
}

#[test]
fn locks_say_who_requires_a_package() {
    for name in ["uv.lock", "poetry.lock", "requirements.txt"] {
        let run = pair("", inventory(name)).run(["lock", "new", "--format", "requirements"]);
        assert_has(&run.stdout, "six==1.17.0\n    # via python-dateutil\n");
    }
}

#[test]
fn a_written_environment_yml_holds_only_what_it_pins() {
    let yaml = |python| {
        format!(
            "name: etl\ndependencies:\n- python={python}\n- conda-forge::click >=8\n- six\n- pip:\n  - tabulate==0.9.0\n"
        )
    };
    let against = |python| judged(&pair(yaml(python), read_fixture("python/conda/build.log")), &[]);
    assert_eq!(against("3.11"), "pass");
    assert_eq!(against("3.1"), "drift !python");
    assert_eq!(against("3.11.10"), "drift !python");
}

#[test]
fn an_exported_environment_yml_holds_everything() {
    let (export, log) = (inventory("environment.yml"), read_fixture("python/conda/build.log"));
    assert_eq!(judged(&pair(&export, &log), &[]), "pass");
    assert_eq!(judged(&pair(export.replace("  - tk=", "  # - tk="), &log), &[]), "drift !tk");
}

#[test]
fn a_cmake_cache_gives_options_targets_and_cmakes_version() {
    let cache = inventory("CMakeCache.txt");
    assert_eq!(facts(&show(&cache), "gpu-target"), ["gfx1100", "gfx90a"]);
    assert_eq!(facts(&show(&cache), "tool"), ["cmake 4.5.1"]);
    let given = |tests| {
        lock_of(&[(
            "cmake-option",
            &format!(
                "CMAKE_C_COMPILER = 'gcc'\nMESHIO_DATA = '<source>/data'\nMESHIO_TESTS = '{tests}'"
            ),
        )])
    };
    assert_eq!(judged(&pair(given("OFF"), &cache), &[]), "pass");
    assert_eq!(judged(&pair(given("ON"), &cache), &[]), "drift !MESHIO_TESTS");
}

fn install(scratch: &Scratch, site: &str, name: &str, version: &str) -> String {
    let folder = format!("{site}/site-packages/{name}-{version}.dist-info");
    scratch.write(
        &format!("{folder}/METADATA"),
        format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n\nVersion: 9\n"),
    );
    folder
}

#[test]
fn a_virtualenv_is_read_from_its_metadata() {
    for site in ["new/lib/python3.12", "new/Lib"] {
        let scratch = Scratch::new();
        scratch.write("new/pyvenv.cfg", "home = /usr/bin\nversion_info = 3.12.1.final.0\n");
        install(&scratch, site, "Typing_Extensions", "4.9.0");
        install(&scratch, site, "~ix", "1.0");
        let own = install(&scratch, site, "app", "0.1");
        let url = url::Url::from_directory_path(scratch.path("")).unwrap();
        scratch.write(
            &format!("{own}/direct_url.json"),
            format!(r#"{{"url": "{url}", "dir_info": {{"editable": true}}}}"#),
        );
        let lock = |python: &str, version: &str| {
            let (tools, package) = (
                format!("cmake = '3.28.1'\npython = '{python}'"),
                format!("typing-extensions = '{version}'"),
            );
            lock_of(&[
                ("tool", &tools),
                ("compiler", "C = 'GNU 12.2.0'"),
                ("python-package", &package),
            ])
        };
        assert_eq!(judged(scratch.write("old", lock("3.12.1", "4.9.0")), &[]), "pass");
        assert_eq!(
            judged(scratch.write("old", lock("3.11.7", "4.8.0")), &[]),
            "drift !python !typing-extensions"
        );
    }
}

#[test]
fn what_conda_brought_is_not_also_an_added_python_package() {
    let scratch = Scratch::new();
    let record = r#"{"name": "pytorch", "version": "2.3.0", "channel": "https://conda.anaconda.org/conda-forge/linux-64",
        "files": ["lib/python3.12/site-packages/torch-2.3.0.dist-info/METADATA"]}"#;
    scratch.write("new/conda-meta/pytorch-2.3.0-0.json", record);
    scratch.write(
        "old",
        lock_of(&[("conda-package", "pytorch = '2.3.0'"), ("python-package", "six = '1.16.0'")]),
    );
    for (name, version) in [("torch", "2.3.0"), ("six", "1.16.0"), ("stray", "1.0")] {
        install(&scratch, "new/lib/python3.12", name, version);
    }
    assert_eq!(judged(&scratch, &[]), "drift !stray");
    scratch.write("new/conda-meta/cut-1-0.json", "{\"name\"");
    assert_refused(&check(&scratch, &[]), "cut-1-0.json: line 1, column 7");
}

#[test]
fn a_log_that_prints_a_lockfile_is_still_a_log() {
    for name in PYTHON_LOCKS.into_iter().chain(["environment.yml"]) {
        let log = format!("+ cat {name}\n{}{}", inventory(name), pip_log("idna-3.7"));
        assert_eq!(facts(&show(log), "python-package"), ["idna 3.7"], "{name}");
    }
}

#[test]
fn locks_and_policies_read_the_same_as_windows_saves_them() {
    let saved = |text: &str| {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        [windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()]
    };
    let theirs =
        PYTHON_LOCKS.into_iter().chain(["environment.yml", "CMakeCache.txt"]).map(inventory);
    for text in theirs.chain(["formats/lock-1.toml", "formats/show-1.json"].map(read_fixture)) {
        for bytes in saved(&text) {
            assert_eq!(show(bytes), show(&text));
        }
    }
    for bytes in saved("[[rule]]\nmatch = 'six'\nlevel = 'warn'\n") {
        assert_eq!(
            judged(pair("six==1\n", "six==2\n").write("builddrift.toml", bytes), &[]),
            "pass ?six"
        );
    }
}

#[test]
fn a_damaged_or_newer_file_is_refused_by_line_or_by_name() {
    let lock = lock_of(&[("python-package", "six = '1.16.0'")]);
    for (name, text, message) in [
        ("a.lock", lock.replace("lock = 1", "lock = 2\nnovel = 1"), "lock format version 2"),
        ("a.lock", format!("{lock}<<<<<<< HEAD\n"), "line 7, column"),
        ("a.lock", lock.replace("'1.16.0'", "1.16"), "line 6, column 7"),
        ("a.json", r#"{"schema": 2}"#.to_owned(), "JSON schema 2"),
        ("a.json", r#"{"schema": 1, "changes": []}"#.to_owned(), "missing field `facts`"),
        (
            "uv.lock",
            inventory("uv.lock").replacen("version = 1", "version = 2", 1),
            "uv.lock version 2",
        ),
        (
            "pylock.toml",
            inventory("pylock.toml").replace("\"1.0\"", "\"2.0\""),
            "pylock.toml version 2.0",
        ),
        ("requirements.txt", "sphinx\n".to_owned(), "pins no version"),
        (
            "pins.txt",
            (0..101).map(|n| format!("six=={n}\n")).collect(),
            "the 100 versions of one name",
        ),
        ("environment.yml", "dependencies:\n- &a [six]\n- *a\n".to_owned(), "line 3, column 3"),
    ] {
        let run = Scratch::new().write(name, text).run(["show", name]);
        assert_refused(&run, message);
        assert_eq!(run.stderr.matches(message).count(), 1, "{run:?}");
    }
}

#[test]
fn colour_codes_in_saved_requirements_are_dropped() {
    let coloured = "\x1b[32m# Python 3.12\x1b[39m\n\x1b[1msix\x1b[0m==1.16.0\n";
    assert_eq!(show(coloured), show("# Python 3.12\nsix==1.16.0\n"));
}
