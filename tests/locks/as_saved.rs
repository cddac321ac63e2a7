//! Requirements files, locks and conda's lists in every form that their tools write or take.

use crate::support::{facts, finish, show};
use crate::*;

fn python_packages(text: &str) -> Vec<String> {
    facts(&show(text), "python-package")
}

#[test]
fn every_line_that_pip_takes_is_read() {
    for (line, adds) in [
        ("--only-final :all:", None),
        ("--extra-index https://index.example/simple --pre", None),
        ("-ihttps://index.example/simple", None),
        ("-rbase.txt", None),
        ("-e.[test]", None),
        ("libs/common[fast]", None),
        (".\\libs\\my common", None),
        ("./pkg;sys_platform == 'linux'", None),
        ("clay-1.0.tar.gz", None),
        ("${EXTRA}", None),
        ("https://files.example/clay.zip ; os_name == \"nt\"", None),
        ("wheels/clay-1.0-py3-none-any.whl", Some("clay 1.0")),
        ("clay-1.0-py3-none-any.whl ; os_name == 'nt'", Some("clay 1.0")),
        ("git+https://git.example/a.git@00ff#egg=clay ; os_name == 'nt'", Some("clay")),
        ("-e clay @ git+https://git.example/a.git@00ff", Some("clay")),
        ("clay @ ${CLAY_URL}", Some("clay")),
        ("clay==${CLAY_VERSION}", Some("clay")),
        ("clay==1.0 -C a=b", Some("clay 1.0")),
        ("clay==1.0\t--hash=sha256:00", Some("clay 1.0")),
    ] {
        let wanted: Vec<&str> = adds.into_iter().chain(["idna 3.7", "six 1.16.0"]).collect();
        assert_eq!(python_packages(&format!("{line}\nidna==3.7\nsix==1.16.0\n")), wanted, "{line}");
    }
}

#[test]
fn a_line_that_pip_refuses_is_named() {
    for line in ["this is no requirement", "--requirment base.txt", "-x", "see the a/b folder"] {
        let scratch = Scratch::new();
        scratch.write("requirements.txt", format!("six==1.16.0\n{line}\n"));
        assert_refused(&scratch.run(["show", "requirements.txt"]), "line 2");
    }
}

#[test]
fn a_merge_conflict_is_named_in_every_kind_of_lock() {
    let recorded = |name| read_fixture(&format!("inventories/{name}"));
    for lock in [
        "idna==3.7\nsix==1.16.0\n".to_owned(),
        "dependencies:\n- six=1.16.0\n".to_owned(),
        lock_of(&[("python-package", "six = '1.16.0'")]),
        recorded("uv.lock"),
    ] {
        let (rest, last) = lock.trim_end().rsplit_once('\n').unwrap();
        let merged = format!("{rest}\n<<<<<<< HEAD\n{last}\n=======\n{last}\n>>>>>>> topic\n");
        for text in [merged.replace('\n', "\r\n"), merged] {
            assert_refused(&pair("", text).run(["show", "new"]), "merge conflict");
        }
    }
    let log = format!("<<<<<<< HEAD\n=======\n>>>>>>> topic\n{}", pip_log("six-1.16.0"));
    assert_eq!(python_packages(&log), ["six 1.16.0"]);
}

#[test]
fn a_uv_lock_may_have_any_number_of_markers() {
    let markers = "    \"sys_platform == 'linux'\",\n".repeat(3000);
    let lock = format!(
        "version = 1\nrequires-python = '>=3.9'\nresolution-markers = [\n{markers}]\n\
         [[package]]\nname = 'six'\nversion = '1.16.0'\nsource = {{ registry = 'a' }}\n"
    );
    assert_eq!(python_packages(&lock), ["six 1.16.0"]);
}

#[test]
fn each_saved_form_of_conda_list_is_read() {
    for list in [
        "blas   1.0   mkl\nzlib   1.3.1   h4bc722e_1   conda-forge\n",
        "My environment\n```\n# Name Version Build\nblas 1.0 mkl\nzlib 1.3.1 h4bc722e_1\n```\n",
        "# platform: linux-64\nblas=1.0=mkl\nzlib=1.3.1=h4bc722e_1\n",
        "@EXPLICIT\nhttps://conda.example/a/noarch/blas-1.0-mkl.tar.bz2\n\
         https://conda.example/a/linux-64/zlib-1.3.1-h4bc722e_1.conda#00ff\n",
    ] {
        assert_eq!(facts(&show(list), "conda-package"), ["blas 1.0", "zlib 1.3.1"], "{list}");
    }
    assert_eq!(python_packages("gateway  3.0.2  pypi_0  pypi\n"), ["gateway 3.0.2"]);
    let refusal = |text| pair("", text).run(["show", "new"]);
    assert_refused(&refusal("apples 1.5 kg\npears 2.0 kg\n"), "not a build log");
    assert_refused(&refusal("version: 6\nenvironments:\n  default:\n"), "conda-lock or pixi");
}

#[test]
fn bare_rows_of_conda_list_remove_nothing() {
    let changes = |new| support::diff("blas 1.0 mkl\nzlib 1.3.1 h0_1\n", new)["changes"].clone();
    assert_eq!(changes("zlib 1.3.1 h0_1\n")[0]["change"], "unknown");
}

#[test]
fn no_log_that_was_read_is_overwritten() {
    let (scratch, log) = (Scratch::new(), pip_log("six-1.16.0"));
    scratch.write("logs/a.txt", &log).write("logs/b.txt", "starting\n").write("pins.txt", "a==1\n");
    for (input, output) in
        [("logs", "logs/a.txt"), ("logs", "./logs/../logs/b.txt"), ("logs/a*", "logs/a.txt")]
    {
        assert_refused(&scratch.run(["lock", input, "-o", output]), "is the input");
    }
    let redirected = |input, output| {
        let input = std::fs::File::open(scratch.path(input)).unwrap();
        finish(scratch.command().args(["lock", "-", "-o", output]).stdin(input))
    };
    assert_refused(&redirected("logs/a.txt", "logs/a.txt"), "is the input");
    assert_refused(&redirected("pins.txt", "pins.txt"), "is the input");
    assert_eq!(scratch.read("logs/a.txt"), log);
    assert_eq!(redirected("logs/a.txt", "pins.txt").code, 0);
    for _ in 0..2 {
        assert_eq!(scratch.run(["lock", "logs", "-o", "logs/pins.txt"]).code, 0);
    }
}

#[test]
fn a_pattern_that_the_shell_left_is_expanded() {
    let scratch = Scratch::new();
    scratch.write("logs/b.log", pip_log("six-1.17.0")).write("logs/a.log", pip_log("six-1.16.0"));
    let history = scratch.run(["history", "logs/*.log", "--format", "json"]).json();
    assert_has(history["builds"][1]["name"].as_str().unwrap(), "b.log");
    let diff = scratch.run(["diff", "logs/?.log", "--format", "json"]).json();
    assert_eq!(diff["changes"][0]["new"], "1.17.0");
    assert_refused(&scratch.run(["show", "logs/*.log"]), "matches 2 files");
    assert_refused(&scratch.run(["history", "logs/*.out"]), "no file matches");
}
