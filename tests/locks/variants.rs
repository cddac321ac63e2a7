//! A thing is more than its version, and equal values in another spelling are equal.

use crate::*;

const ONE: &str = "1a2b3c4d5e1a2b3c4d5e1a2b3c4d5e1a2b3c4d5e";
const OTHER: &str = "9f8e7d6c5b9f8e7d6c5b9f8e7d6c5b9f8e7d6c5b";

/// The verdict on `new`, against the lock of `old`.
#[track_caller]
pub fn gate(old: &str, new: &str, flags: &[&str]) -> String {
    let scratch = pair("", new);
    scratch.write("old.log", old).run(["lock", "old.log", "-o", "old"]);
    judged(&scratch, flags)
}

fn by_pip(repository: &str, commit: &str) -> String {
    format!(
        "+ python -m venv .venv\n+ .venv/bin/pip install -r requirements.txt\n\
         Collecting kiln@ git+{repository}@main (from -r requirements.txt (line 1))\n  \
         Resolved {repository} to commit {commit}\n\
         Installing collected packages: kiln\nSuccessfully installed kiln-1.0\n"
    )
}

fn by_uv(repository: &str, commit: &str) -> String {
    uv(&format!("kiln==1.0 (from git+{repository}@{commit})"))
}

fn uv(package: &str) -> String {
    format!(
        "+ uv venv\nCreating virtual environment at: .venv\n+ uv pip install -r r.txt\nResolved 1 package in 1ms\nInstalled 1 package in 1ms\n + {package}\n"
    )
}

fn by_freeze(repository: &str, commit: &str) -> String {
    format!("+ pip freeze\nkiln @ git+{repository}@{commit}\nsix==1.16.0\n")
}

fn by_cargo(repository: &str, commit: &str) -> String {
    format!(
        "+ cargo build\n   Compiling kiln v1.0.0 ({repository}?branch=main#{commit:.8})\n    Finished `dev` profile [unoptimized] target(s) in 1s\n"
    )
}

const ACME: &str = "https://git.example/acme/kiln";

#[test]
fn another_commit_or_a_fork_is_drift_and_another_spelling_is_not() {
    for install in [by_pip, by_uv, by_freeze, by_cargo] {
        let old = install(ACME, ONE);
        for new in [install(ACME, OTHER), install("https://git.example/other/kiln", ONE)] {
            assert_eq!(gate(&old, &new, &["--allow", "minor"]), "drift !kiln", "{new}");
        }
        assert_eq!(gate(&old, &install("ssh://git@git.example/Acme/kiln.git", ONE), &[]), "pass");
        let on_disk = install("file:///src/kiln", ONE);
        assert_eq!(gate(&on_disk, &install("file:///src/kiln", OTHER), &[]), "drift !kiln");
        assert_eq!(gate(&on_disk, &install("file:///home/kiln", ONE), &[]), "pass");
    }
    let text = check(&pair(by_pip(ACME, ONE), by_pip(ACME, OTHER)), &[]).stdout;
    assert_has(&text, "1.0 (commit 1a2b3c4d5e1a) → 1.0 (commit 9f8e7d6c5b9f)");
    assert_has(&text, &format!("kiln @ git+{ACME}@{ONE}"));
}

#[test]
fn poetry_shows_a_commit_and_no_repository() {
    let poetry = |commit: &str| {
        format!(
            "Package operations: 1 install, 0 updates, 0 removals\n\n  - Installing kiln (1.0 {commit:.7})\n"
        )
    };
    assert_eq!(gate(&poetry(ONE), &poetry(OTHER), &[]), "drift !kiln");
    assert_eq!(gate(&by_pip(ACME, ONE), &poetry(ONE), &[]), "pass");
}

#[test]
fn a_source_counts_only_where_it_is_shown() {
    let (released, from_git) = (uv("kiln==1.0"), by_uv(ACME, ONE));
    assert_eq!(gate(&released, &from_git, &[]), "drift !kiln");
    assert_eq!(gate(&from_git, &released, &[]), "drift !kiln");
    let listed = "+ pip list\nPackage Version\n------- -------\nkiln    1.0\n";
    assert_eq!(gate(listed, &from_git, &[]), "pass");
    assert_eq!(gate(&from_git, listed, &[]), "unverified !kiln");
    assert_eq!(
        judged(&pair(lock_of(&[("python-package", "kiln = '1.0'")]), from_git), &[]),
        "pass"
    );
}

#[test]
fn the_project_may_be_fetched_at_its_own_commit() {
    let build = |commit: &str| {
        format!(
            "+ git checkout -qf {commit}\n{}Collecting six\nSuccessfully installed six-1.0\n",
            by_pip(ACME, commit)
        )
    };
    assert_eq!(gate(&build(ONE), &build(OTHER), &[]), "pass");
}

fn conda(build: &str, channel: &str) -> String {
    format!(
        "+ conda list\n# packages in environment at /opt/conda/envs/lab:\n#\n# Name  Version  Build  Channel\nkiln  2.3.0  {build}  {channel}\n"
    )
}

#[test]
fn a_conda_variant_or_channel_is_drift_and_a_rebuild_is_not() {
    for (old, new, verdict) in [
        ("cuda120_py311h1a2b3c4_300", "cpu_mkl_py311h5d6e7f8_100", "drift !kiln"),
        ("py3.11_cuda11.8_cudnn8.7.0_0", "py3.11_cuda12.1_cudnn8.7.0_0", "drift !kiln"),
        ("20_linux64_openblas", "20_linux64_mkl", "drift !kiln"),
        ("nompi_h1a2b3c4_100", "mpi_openmpi_h1a2b3c4_0", "drift !kiln"),
        ("cuda120_py311h1a2b3c4_300", "cuda120py311h9f8e7d6_301", "pass"),
        ("20_linux64_openblas", "31_h59b9bed_openblas", "pass"),
        ("py_0", "pyhd8ed1ab_1", "pass"),
    ] {
        let [old, new] = [old, new].map(|build| conda(build, "conda-forge"));
        assert_eq!(gate(&old, &new, &["--allow", "patch"]), verdict, "{new}");
    }
    for (old, new, verdict) in [
        ("conda-forge", "pytorch", "drift !kiln"),
        ("", "conda-forge", "drift !kiln"),
        ("one/label/stable", "other/label/stable", "drift !kiln"),
        ("", "pkgs/main", "pass"),
        ("conda-forge", "https://mirror.example/cloud/conda-forge/linux-64", "pass"),
    ] {
        assert_eq!(gate(&conda("0", old), &conda("0", new), &[]), verdict, "{new}");
    }
    let early = lock_of(&[("conda-package", "kiln = { version = '2.3.0', channel = 'stable' }")]);
    assert_eq!(judged(&pair(early, conda("cpu_0", "one/label/stable")), &[]), "pass");
}

#[test]
fn an_export_names_a_channel_in_full() {
    let log = "+ conda create -n lab -c https://conda.example/team/stable -c nvidia/label/cuda-12.1.0 a b\n\
        ## Package Plan ##\n  environment location: /opt/conda/envs/lab\n\
        The following NEW packages will be INSTALLED:\n\n  \
        a   team/stable/linux-64::a-1.2.0-0\n  b   nvidia/label/cuda-12.1.0/linux-64::b-1.0-0\n  \
        c   pkgs/main/linux-64::c-1.0-0\n\nExecuting transaction: done\n";
    assert_has(
        &pair("", log).run(["lock", "new", "--format", "conda"]).stdout,
        "  - \"https://conda.example/team/stable\"\n  - nvidia/label/cuda-12.1.0\n  - defaults\n",
    );
}

#[test]
fn an_option_in_another_spelling_or_order_is_the_same() {
    let configure = |option| {
        format!(
            "+ cmake -S . -B build '-D{option}'\n-- Configuring done\n-- Build files have been written to: /src/build\n"
        )
    };
    for (old, new, is_same) in [
        ("WITH_PNG=ON", "WITH_PNG=true", true),
        ("WITH_PNG=0", "WITH_PNG=OFF", true),
        ("WITH_PNG=ON", "WITH_PNG=NO", false),
        ("LEVEL=1", "LEVEL=2", false),
        ("CMAKE_BUILD_TYPE=Release", "CMAKE_BUILD_TYPE=RELEASE", true),
        ("CMAKE_CUDA_ARCHITECTURES=70;80", "CMAKE_CUDA_ARCHITECTURES=80;70", true),
        ("GPU_TARGETS=gfx90a;gfx942", "GPU_TARGETS=gfx942;gfx1100", false),
        ("CMAKE_PREFIX_PATH=/opt/a;/opt/b", "CMAKE_PREFIX_PATH=/opt/b;/opt/a", false),
        ("SEARCH_PATH=/opt/a;/opt/b", "SEARCH_PATH=/opt/b;/opt/a", false),
        ("CMAKE_C_FLAGS=-O2 -O0", "CMAKE_C_FLAGS=-O0 -O2", false),
    ] {
        assert_eq!(gate(&configure(old), &configure(new), &[]) == "pass", is_same, "{new}");
    }
}

#[test]
fn a_requirement_means_what_it_does_to_pip() {
    for (wanted, installed, verdict) in [
        (">=1.0,<1.17", "1.16.0", "pass"),
        (">=1.0,<1.17", "1.17.0", "drift !six"),
        ("==1.16.*", "1.17.0", "drift !six"),
        ("~=1.16.0", "1.16.2", "pass"),
        ("!=1.17.0", "1.17.0", "drift !six"),
        (">=1.0\nsix<1.17", "1.17.0", "drift !six"),
        ("<1;python_version<'3'\nsix>=1.16;python_version>'3'", "1.17.0", "pass"),
        ("==1.16", "1.16.0+cpu", "pass"),
        ("==1.16.0+rocm", "1.16.0+cpu", "drift !six"),
        ("===1.16.0", "1.16.0+cpu", "drift !six"),
    ] {
        let scratch = pair(format!("six{wanted}\n"), pip_log(&format!("six-{installed}")));
        assert_eq!(judged(&scratch, &[]), verdict, "{wanted} {installed}");
    }
    assert_eq!(gate(&pip_log("six-1.0"), &pip_log("six-1.0+cpu"), &[]), "drift !six");
    assert_has(&check(&pair("six<1.17\n", pip_log("six-1.17.0")), &[]).stdout, "  six<1.17\n");
    let file = |range| format!("dependencies:\n  - kiln {range}\n");
    assert_eq!(judged(&pair(file(">=2,<3"), conda("0", "")), &[]), "pass");
    for (build, verdict) in [("cuda120_mkl_0", "pass"), ("cpu_mkl_0", "drift !kiln")] {
        assert_eq!(judged(&pair(file("2.3.0 *cuda*"), conda(build, "")), &[]), verdict);
    }
    assert_eq!(judged(&pair(file("<2.3"), conda("0", "")), &[]), "drift !kiln");
}

#[test]
fn another_python_is_drift_however_it_shows() {
    let shapes = [
        "+ python3.V -m venv .venv\n+ . .venv/bin/activate\n+ pip install six\n",
        "+ virtualenv -p /usr/bin/python3.V env\n+ env/bin/pip install six\n",
        "+ python3.V -m pip install six\n",
        "+ /opt/hostedtoolcache/Python/3.V.1/x64/bin/python -m pip install six\n",
        "+ /opt/python/cp3V-cp3V/bin/pip install six\n",
        "+ pip --version\npip 24.0 from /usr/lib/python3.V/site-packages/pip (python 3.V)\n+ pip install six\n",
        "+ pip install six\nRequirement already satisfied: pip in c:\\python3V\\lib\\site-packages (24.0)\n",
        "+ poetry run pip install six\nCreating virtualenv app-AbCdEf12-py3.V in /root/.cache/pypoetry/virtualenvs\n",
        "Step 1/2 : FROM python:3.V-slim\nStep 2/2 : RUN pip install six\n",
        "+ pip install six\nRequirement already satisfied: pip in /usr/lib/python3.V/site-packages (24.0)\n",
        "+ pip install six\nCollecting six\n  Using cached six-1.0-cp3V-cp3V-linux_x86_64.whl (1 kB)\n",
    ];
    let log = |shape: &str, minor| {
        shape.replace('V', minor) + "Collecting six\nSuccessfully installed six-1.0\n"
    };
    for shape in shapes {
        let verdict = gate(&log(shape, "11"), &log(shape, "12"), &[]);
        assert_eq!(verdict.trim_end_matches(" ?image"), "drift !python", "{shape}");
    }
    for shape in &shapes[..3] {
        let with_banner = format!("+ python --version\nPython 3.11.7\n{}", log(shape, "11"));
        assert_eq!(gate(&log(shape, "11"), &with_banner, &[]), "pass");
        assert_eq!(gate(&with_banner, &log(shape, "12"), &[]), "drift !python");
    }
    let stable =
        "+ pip install six\nCollecting six\n  Downloading six-1.0-cp3V-abi3-linux_x86_64.whl\n";
    let foreign = "+ pip download six\nCollecting six\n  Downloading six-1.0-cp3V-cp3V-any.whl\nSuccessfully downloaded six\n+ pip install six\n";
    let by_a_person = "+ /src/python3V/bin/pip install six\n";
    for shape in [stable, foreign, by_a_person] {
        assert_eq!(gate(&log(shape, "8"), &log(shape, "9"), &[]), "pass", "{shape}");
    }
}

#[test]
fn a_build_passes_its_conda_export_without_condas_pip() {
    let scratch = pair("", conda("0", "conda-forge") + "six  1.16.0  pypi_0  pypi\n");
    scratch.run(["lock", "new", "--format", "conda", "-o", "old"]);
    assert_has(&scratch.read("old"), "  - pip\n");
    assert_eq!(judged(&scratch, &[]), "pass");
}

#[test]
fn a_history_follows_a_commit_as_diff_does() {
    let scratch = crate::support::Scratch::new();
    for (name, commit) in [("1.log", ONE), ("2.log", ONE), ("3.log", OTHER)] {
        scratch.write(name, by_pip(ACME, commit));
    }
    let history = scratch.run(["history", "1.log", "2.log", "3.log"]).stdout;
    assert_has(&history, "1.0 (commit 1a2b3c4d5e1a) → 1.0 (commit 9f8e7d6c5b9f)");
    let unchanged = scratch.run(["history", "1.log", "2.log", "--format", "json"]).json();
    assert_eq!(unchanged["timeline"], serde_json::json!([]));
}
