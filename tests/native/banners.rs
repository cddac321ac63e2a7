//! Tools that state their version.

use crate::{COMPILER, NONE, facts};

#[test]
fn each_banner_gives_its_tool() {
    let banners = [
        ("Python 3.9.18 :: Anaconda, Inc.", "python 3.9.18"),
        ("Python 3.14.0rc2", "python 3.14.0rc2"),
        ("Successfully set up CPython (3.11.4)", "python 3.11.4"),
        ("$ asdf global python 3.12.2", "python 3.12.2"),
        ("Running Sphinx v6.2.1", "sphinx 6.2.1"),
        ("Sphinx v7.1.2 を実行中", "sphinx 7.1.2"),
        ("mkdocs, version 1.5.2 from /home/ci/lib (Python 3.11)", "mkdocs 1.5.2"),
        ("Doxygen version used: 1.9.6 (0a1b2c)", "doxygen 1.9.6"),
        ("Latexmk: This is Latexmk, John Collins, 7 Jan. 2023. Version 4.79.", "latexmk 4.79"),
        ("This is LuaHBTeX, Version 1.17.0 (TeX Live 2023)", "luahbtex 1.17.0"),
        ("git version 2.44.0.windows.1", "git 2.44.0.windows.1"),
        ("cmake version 3.30.0-rc2", "cmake 3.30.0-rc2"),
        ("--     CMake:          3.9.1", "cmake 3.9.1"),
        ("--   CMake version   : 3.29.1", "cmake 3.29.1"),
        ("   CMake Version:  4.2.0", "cmake 4.2.0"),
        ("*** scikit-build-core 0.9.1 using CMake 3.29.2 (wheel)", "cmake 3.29.2"),
        ("g++-13 (Ubuntu 13.1.0-8ubuntu1~22.04) 13.1.0", "gcc 13.1.0"),
        ("gcc (GCC) 8.5.0 20210514 (Red Hat 8.5.0-22)", "gcc 8.5.0"),
        ("gcc version 9.4.0 (Ubuntu 9.4.0-1)", "gcc 9.4.0"),
        ("aarch64-linux-gnu-gcc (Debian 12.2.0-14) 12.2.0", "gcc 12.2.0"),
        ("Ubuntu clang version 15.0.7-1ubuntu2", "clang 15.0.7"),
        ("AMD clang version 18.0.0git (https://git.example/llvm roc-6.2.0)", "clang 18.0.0git"),
        ("Microsoft (R) C/C++ Optimizing Compiler Version 19.38.33133 for x64", "msvc 19.38.33133"),
        ("Cuda compilation tools, release 11.8, V11.8.89", "nvcc 11.8.89"),
        ("HIP version: 6.1.40091-a8dbc0c19", "hip 6.1.40091-a8dbc0c19"),
        ("-- hipcc HIP version:    6.3.42131", "hip 6.3.42131"),
        ("ROCM_VERSION_DEV: 6.2.4", "rocm 6.2.4"),
        ("-- PyTorch: CUDA detected: 12.1", "cuda 12.1"),
        ("uv 0.5.1 (f399a5271 2024-11-08)", "uv 0.5.1"),
        ("Poetry (version 1.8.2)", "poetry 1.8.2"),
        ("     conda version : 24.3.0", "conda 24.3.0"),
        ("  conda-build version : 24.5.1", "conda-build 24.5.1"),
        ("$ ninja --version\n1.12.1", "ninja 1.12.1"),
        ("$ doxygen -v\n1.10.0 (abc123)", "doxygen 1.10.0"),
    ];
    for (banner, tool) in banners {
        assert_eq!(facts(&format!("{banner}\n"), "tool"), [tool], "{banner}");
    }
}

#[test]
fn advice_and_requirements_give_no_tool() {
    let decoys = "\
Python 3.8.1 or newer is required
Python 3.12
Sphinx v5.0 is needed by this extension
Python 3.7.9 is no longer supported
uv 0.4.1 -> 0.5.0
conda 23.1.0 py310h06a4308_0
  latest version: 25.1.0
error: needs clang version 17.0.0
-- Minimum CMake version: 3.16
-- Required ROCm version: 6.0
-- CUDA driver version: 12.2
| NVIDIA-SMI 535.1   Driver Version: 535.1   CUDA Version: 12.2 |
gcc-12 -O2 -c (a) 1.2.c
$ asdf global python mambaforge-4.10
$ ninja --version > version.txt
1.5
";
    assert_eq!(facts(&format!("{COMPILER}{decoys}"), "tool"), NONE);
}

#[test]
fn bare_versions_go_to_their_commands_in_order() {
    let script = "cmake --version; meson --version; ninja --version; pkg-config --modversion zlib";
    let log = format!("$ {script}\ncmake version 3.27.1\n\nsh: meson: not found\n1.10.2\n1.3.1\n");
    assert_eq!(facts(&log, "tool"), ["cmake 3.27.1", "ninja 1.10.2"]);
    assert_eq!(facts(&log, "cmake-package"), ["zlib 1.3.1"]);
}

#[test]
fn banners_and_their_look_alikes() {
    let cases: [(&str, &[&str]); 10] = [
        ("Successfully set up CPython (3.15.0-rc.2)", &["python 3.15.0-rc.2"]),
        ("Running Sphinx v9.1.0+/0a1b2c3", &["sphinx 9.1.0+"]),
        ("CMake version: version 3.26.1", &["cmake 3.26.1"]),
        ("-- Engine: CUDA detected: 11.3", &["cuda 11.3"]),
        ("Android (1234, based on r5678) clang version 17.0.2", &["clang 17.0.2"]),
        ("-- HIP version: 6.3.42131\n-- HIP version: 6.3", &["hip 6.3.42131"]),
        ("Minimum clang version 16.0.0\nclang version 12.0.1 is too old", &[]),
        ("Python 3.7.2 at /bin/python is too old\nPython 3.6.1 for x64 was not found", &[]),
        ("$ python -c 'print(x.__version__)'; ninja --version\n2.5.1\n1.12.0", &[]),
        ("$ git --version; ninja --version\n1.12.0", &["ninja 1.12.0"]),
    ];
    for (lines, tools) in cases {
        assert_eq!(facts(&format!("{COMPILER}{lines}\n"), "tool"), tools, "{lines}");
    }
}
