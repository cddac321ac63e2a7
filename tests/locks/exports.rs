//! What `lock` writes for other tools, and what it leaves out.

use crate::*;

fn export(input: impl AsRef<[u8]>, format: &str) -> Run {
    Scratch::new().write("build", input).run(["lock", "build", "--format", format])
}

#[test]
fn requirements_say_who_required_what() {
    let run = export(read_fixture("python/odd-specs/build.log"), "requirements");
    assert_has(&run.stdout, "\nidna==3.22\n    # via requests\n");
    for name in ["visionlab", "tensorlite", "labutils"] {
        assert_has(&run.stdout, &format!("# Left out: {name}"));
        assert_has(&run.stderr, &format!("warning: left out {name}"));
        assert!(!entries(&run.stdout).iter().any(|line| line.starts_with(name)));
    }
    assert_has(
        &export(read_fixture("python/conda/build.log"), "requirements").stdout,
        "\n# Python 3.11.11\n",
    );
}

#[test]
fn no_pin_installs_something_else() {
    let commit = "0123456789abcdef0123456789abcdef01234567";
    let facts = format!(
        r#"six = "1.16.0"
torch = "2.3.0+rocm6.0"
fixed = {{ version = "1.0", source = "git+https://git.example/fixed@{commit}" }}
moving = {{ version = "1.0", source = "git+https://git.example/moving@main" }}
private = {{ version = "1.0", source = "git+https://bot:hunter2@git.example/private@{commit}" }}
spaced = {{ version = "1.0", source = "https://files.example/a --index-url https://x.example/1.0" }}
optioned = "1.0\n--index-url https://x.example"
"--index-url https://x.example" = "1.0""#
    );
    let lock = lock_of(&[("python-package", &facts)]);
    let run = export(&lock, "requirements");
    assert_eq!(
        entries(&run.stdout),
        [&format!("fixed @ git+https://git.example/fixed@{commit}"), "six==1.16.0"]
    );
    assert_eq!(run.stderr.matches("warning: left out").count(), 6);
    let conda = export(&lock, "conda").stdout;
    assert!(!entries(&conda).iter().any(|line| line.contains("index-url")), "{conda}");
}

#[test]
fn a_build_passes_against_each_export_of_itself() {
    for (case, file) in [
        ("odd-specs", "requirements.txt"),
        ("conda", "environment.yml"),
        ("sphinx", "environment.yml"),
        ("conda", "constraints.txt"),
    ] {
        let scratch = pair("", read_fixture(&format!("python/{case}/build.log")));
        scratch.run(["lock", "new", "-o", file]);
        assert_eq!(
            verdict(&scratch.run(["check", "new", "--lock", file, "--format", "json"])),
            "pass",
            "{file}"
        );
    }
}

#[test]
fn part_of_an_environment_is_called_so_in_the_file_and_on_stderr() {
    let log = pip_log("six-1.16.0") + "+ .venv/bin/pip install -q requests\n+ echo done\n";
    for format in ["toml", "requirements", "conda"] {
        let run = export(&log, format);
        assert_has(&run.stdout, "an installer ran quietly");
        assert_has(
            &run.stderr,
            "only some of the Python packages, because an installer ran quietly",
        );
    }
}

#[test]
fn conda_gets_exact_builds_and_a_pip_section_without_its_own_packages() {
    let yaml = export(read_fixture("python/conda/build.log"), "conda").stdout;
    assert_has(&yaml, "channels:\n  - conda-forge\ndependencies:\n");
    assert_has(&yaml, "\n  - six=1.17.0=pyhe01879c_1\n");
    assert!(
        yaml.ends_with("  - pip:\n      - python-dateutil==2.8.2\n      - tabulate==0.9.0\n"),
        "{yaml}"
    );
    let from_pip = export("# Python 3.12.1\nsix==1.16.0\n", "conda").stdout;
    assert!(
        from_pip.ends_with(
            "dependencies:\n  - python=3.12.1\n  - pip\n  - pip:\n      - six==1.16.0\n"
        ),
        "{from_pip}"
    );
}

#[test]
fn cmake_gets_options_and_built_targets_without_paths() {
    let options = r#"CMAKE_CUDA_ARCHITECTURES = "native"
CMAKE_CXX_COMPILER = "/opt/llvm/bin/clang++"
CMAKE_CXX_FLAGS = "/O2 /W4"
CMAKE_C_FLAGS = "-O2 -I/home/ci/include"
CMAKE_INSTALL_PREFIX = "/opt"
DATA = "<source>/data"
SDK = 'C:\sdk'
TESTS = "OFF""#;
    let run = export(
        lock_of(&[
            ("cmake-option", options),
            ("gpu-target", "gfx90a = true\nsm_80 = true\nsm_86 = true"),
        ]),
        "cmake",
    );
    let expected = [
        r#"set(CMAKE_CUDA_ARCHITECTURES "80;86" CACHE STRING "")"#,
        r#"set(CMAKE_CXX_COMPILER "clang++" CACHE STRING "")"#,
        r#"set(CMAKE_CXX_FLAGS "/O2 /W4" CACHE STRING "")"#,
        r#"set(GPU_TARGETS "gfx90a" CACHE STRING "")"#,
        r#"set(TESTS "OFF" CACHE BOOL "")"#,
    ];
    assert_eq!(entries(&run.stdout), expected);
    assert!(!run.stdout.contains("/home/ci") && !run.stdout.contains("/opt"));
    assert_eq!(run.stderr.matches("warning: left out").count(), 5);
}

#[test]
fn scope_picks_another_environment() {
    let docs = "[python-package.docs]\nrole = 'other'\ncoverage = 'complete'\nfacts = { sphinx = '7.3.7' }";
    let scratch = pair("", lock_of(&[("python-package", "six = '1.16.0'")]) + docs);
    assert_has(
        &scratch.run(["lock", "new", "--format", "requirements"]).stderr,
        "--scope picks another: `docs`",
    );
    let run = scratch.run(["lock", "new", "--format", "requirements", "--scope", "docs"]);
    assert_eq!(entries(&run.stdout), ["sphinx==7.3.7"]);
}

#[test]
fn credentials_reach_no_lock() {
    let cache = read_fixture("inventories/CMakeCache.txt")
        + "UPLOAD_TOKEN:STRING=hunter2\nMIRROR:STRING=https://bot:hunter2@mirror.example\n";
    let pins = "six==1.16.0\nlib @ git+https://bot:hunter2@git.example/lib@0123abcd\n";
    for (input, format) in [
        (cache.as_str(), "toml"),
        (&cache, "cmake"),
        (pins, "toml"),
        (pins, "requirements"),
        (pins, "conda"),
    ] {
        let run = export(input, format);
        assert_eq!(run.code, 0);
        assert!(!format!("{run:?}").contains("hunter2"), "{run:?}");
    }
}
