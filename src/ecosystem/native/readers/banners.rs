//! Lines in which a program states its version.

use super::split_version;
use crate::model::Location;
use crate::readers::{Events, Line, Next, Reader, Registration, fresh};
use crate::text::{after_any, pattern, shell::Invocation, starts_with_any};

pub const READER: Registration = Registration {
    starts: &STARTS,
    contains: &["clang version ", " using CMake "],
    new: fresh::<Banners>,
};

/// What a line starts with, and the tool whose version comes straight after.
const BANNERS: &[(&str, &str)] = &[
    ("Python ", "python"),
    ("Successfully set up CPython (", "python"),
    ("Successfully setup CPython (", "python"),
    ("Found tool in cache: Python ", "python"),
    // Render and Heroku
    ("==> Using Python version ", "python"),
    ("==> Using Poetry version ", "poetry"),
    ("==> Using uv version ", "uv"),
    ("==> Using Node.js version ", "node"),
    ("==> Using Node version ", "node"),
    ("-----> Installing python-", "python"),
    ("-----> Installing Python ", "python"),
    ("-----> Using cached install of python-", "python"),
    ("-----> Using cached install of Python ", "python"),
    ("-----> Installing Poetry ", "poetry"),
    ("-----> Installing uv ", "uv"),
    ("Running Sphinx v", "sphinx"),
    // Sphinx translates its banner into the language of the documentation.
    ("Sphinx v", "sphinx"),
    ("Ejecutando Sphinx v", "sphinx"),
    ("Executando Sphinx v", "sphinx"),
    ("正在运行 Sphinx v", "sphinx"),
    ("正在執行 Sphinx v", "sphinx"),
    ("Sphinx 버전 ", "sphinx"),
    ("sphinx-build ", "sphinx"),
    ("Sphinx (sphinx-build) ", "sphinx"),
    ("mkdocs, version ", "mkdocs"),
    ("python -m mkdocs, version ", "mkdocs"),
    ("Doxygen version used: ", "doxygen"),
    ("Doxygen version ", "doxygen"),
    ("dot - graphviz version ", "graphviz"),
    ("pandoc ", "pandoc"),
    ("git version ", "git"),
    ("git-lfs/", "git-lfs"),
    ("cmake version ", "cmake"),
    ("cmake3 version ", "cmake"),
    ("Found ninja-", "ninja"),
    ("Found ninja.exe-", "ninja"),
    ("GNU Make ", "make"),
    ("ccache version ", "ccache"),
    ("sccache ", "sccache"),
    ("Conan version ", "conan"),
    ("Build label: ", "bazel"),
    ("SWIG Version ", "swig"),
    ("Cython version ", "cython"),
    ("gcc version ", "gcc"),
    ("Microsoft (R) C/C++ Optimizing Compiler Version ", "msvc"),
    ("MSBuild version ", "msbuild"),
    ("Microsoft (R) Build Engine version ", "msbuild"),
    ("Xcode ", "xcode"),
    ("CUDA Version ", "cuda"),
    ("rustc ", "rustc"),
    ("cargo ", "cargo"),
    ("go version go", "go"),
    ("Docker version ", "docker"),
    ("uv ", "uv"),
    ("Successfully installed uv version ", "uv"),
    ("Poetry (version ", "poetry"),
    ("Poetry version ", "poetry"),
    ("Installing Poetry (", "poetry"),
    ("PDM, version ", "pdm"),
    ("pipenv, version ", "pipenv"),
    ("Hatch, version ", "hatch"),
    ("conda ", "conda"),
    ("mamba ", "mamba"),
    ("pixi ", "pixi"),
    ("virtualenv ", "virtualenv"),
    ("pytest ", "pytest"),
];

/// The tools of summaries, whose lines read `CMake version : 3.28.1`, by their label in lower case.
const LABELS: &[(&str, &str)] = &[
    ("cmake", "cmake"),
    ("python", "python"),
    ("sphinx", "sphinx"),
    ("conda", "conda"),
    ("conda-build", "conda-build"),
    ("mamba", "mamba"),
    ("micromamba", "micromamba"),
    ("rocm", "rocm"),
    ("rocm platform", "rocm"),
    ("hip", "hip"),
    ("cuda", "cuda"),
    ("cuda toolkit", "cuda"),
    ("nvcc", "nvcc"),
    ("cuda runtime", "nvcc"),
    ("ninja", "ninja"),
    ("doxygen", "doxygen"),
];

/// The starts of the lines that [`labelled`] and [`irregular`] read.
const OTHER_STARTS: &[&str] = &[
    "CMake version",
    "CMake Version",
    "GCC version",
    "Clang version",
    "CUDA runtime version",
    "CMake: ",
    "Python version",
    "Sphinx version",
    "conda-build v",
    "micromamba v",
    "ROCm version",
    "ROCm Version",
    "ROCM_VERSION",
    "HIP version",
    "HIP VERSION",
    "Cuda compilation tools",
    "This is ",
    "Latexmk",
    "gcc (",
    "gcc-",
    "gcc.exe (",
    "g++ (",
    "g++-",
    "g++.exe (",
    "cc (",
    "c++ (",
    "GNU Fortran (",
    "x86_64-",
    "aarch64-",
    "arm-",
    "Apple LLVM v",
    "Successfully set up PyPy",
];

/// What may follow the version in a banner.
const SEQUELS: &[&str] = &[
    " (",
    ")",
    ", build",
    " ::",
    " | ",
    " from ",
    " via ",
    " for x",
    " for ARM",
    " for .NET",
    " x64",
    " linux/",
    " darwin/",
    " in Verwendung",
    " en cours",
    " を実行中",
    " 版本",
    " 실행 중",
];

const STARTS: [&str; BANNERS.len() + OTHER_STARTS.len()] = {
    let mut starts = [""; BANNERS.len() + OTHER_STARTS.len()];
    let mut at = 0;
    while at < starts.len() {
        starts[at] =
            if at < BANNERS.len() { BANNERS[at].0 } else { OTHER_STARTS[at - BANNERS.len()] };
        at += 1;
    }
    starts
};

#[derive(Default)]
struct Banners;

impl Reader for Banners {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let text = line.text;
        if let Some((tool, version)) = regular(text).or_else(|| labelled(text)) {
            events.tool(line.at, tool, version);
        } else if let Some((tool, version)) = irregular(text) {
            events.tool(line.at, &tool.to_ascii_lowercase(), version);
        }
        Next::Triggered
    }

    fn script(&mut self, commands: &[Invocation], at: Location, events: &mut Events) {
        for command in commands {
            if let Some((tool, version)) = selected(command) {
                events.tool(at.plus(command.word_lines[0]), tool, version);
            }
        }
    }
}

fn regular(text: &str) -> Option<(&'static str, &str)> {
    BANNERS.iter().find_map(|(start, tool)| stated(tool, text.strip_prefix(start)?))
}

/// The version that `text` starts with, unless a sentence goes on: `3.8.1 or newer is required`.
fn stated<'a>(tool: &'static str, text: &'a str) -> Option<(&'static str, &'a str)> {
    let (version, rest) = split_version(text)?;
    let has_details = match tool {
        "gcc" => rest.contains('('),
        "ninja" => rest.starts_with(" at "),
        // A checkout adds its commit: `8.2.0+/1a2b3c4`.
        "sphinx" => version.ends_with('+') && rest.starts_with('/'),
        _ => false,
    };
    let ends = matches!(rest, "" | "." | "...") || starts_with_any(rest, SEQUELS);
    // `Python 3.12` names a series, in a title or in advice.
    let is_series = tool == "python" && version.split('.').count() < 3;
    let is_denied = rest.contains(" not ") || rest.contains("required");
    ((ends || has_details) && !is_series && !is_denied).then_some((tool, version))
}

/// A line of a summary, such as `ROCm version: 6.4.1`, `CMake : 3.7.2` or `HIP_VERSION = 6.2.4`.
pub(super) fn labelled(text: &str) -> Option<(&'static str, &str)> {
    let (label, value) = text.split_once([':', '=']).or_else(|| text.rsplit_once(' '))?;
    let value =
        value.trim_start().trim_start_matches("version").trim_start_matches([' ', '"', 'v']);
    if !value.starts_with(|c: char| c.is_ascii_digit()) || label.len() > 60 {
        return None;
    }
    // PyTorch prints the version of the CMake package `hip` like this, just after HIP's own.
    if label == "hip VERSION" {
        return None;
    }
    let label = label.trim().to_ascii_lowercase().replace('_', " ");
    let name = match label.as_str() {
        "cmake" => "cmake",
        "rocm version dev" => "rocm",
        "cuda detected" => "cuda",
        label => label.strip_suffix(" is").unwrap_or(label).strip_suffix(" version")?,
    };
    // The words before say who reports it, as in `clang++ HIP version`.
    let reporters = ["using ", "found ", "detected ", "clang++ ", "amdclang++ ", "hipcc "];
    let name = after_any(name, &reporters).unwrap_or(name);
    let (_, tool) = LABELS.iter().find(|(known, _)| *known == name)?;
    stated(tool, value.trim_end_matches('"'))
}

/// Banners with something between the tool's name and its version.
fn irregular(text: &str) -> Option<(&str, &str)> {
    let (tool, rest) = if let Some(rest) = text.strip_prefix("Cuda compilation tools") {
        ("nvcc", rest.split_once(", V")?.1)
    } else if let Some(rest) = after_label(text, "GCC version") {
        ("gcc", rest.strip_prefix('(')?.split_once(") ")?.1)
    } else if let Some(rest) = after_label(text, "Clang version") {
        ("clang", stated("clang", rest)?.1.split('-').next()?)
    } else if text.contains("Latexmk, John Collins") {
        ("latexmk", text.rsplit_once("ersion")?.1.trim_start_matches([':', ' ']))
    } else if let Some(rest) = text.strip_prefix("This is ") {
        rest.split_once(", Version ")
            .filter(|(name, _)| name.ends_with("TeX") && !name.contains(' '))?
    } else if let Some(rest) = text.strip_prefix("*** scikit-build-core ") {
        ("cmake", rest.split_once(" using CMake ")?.1)
    } else if text.starts_with("Successfully set up PyPy") {
        ("python", text.split_once(" with Python (")?.1)
    } else if let Some(rest) = text.strip_prefix("Apple LLVM version ") {
        ("clang", rest)
    } else if let Some((vendor, rest)) = text.split_once("clang version ") {
        // Android's has its build in brackets.
        let vendor = vendor.split('(').next()?;
        let is_vendor = vendor.len() < 20
            && vendor.split_whitespace().all(|word| word.starts_with(char::is_uppercase))
            && !vendor.contains(':')
            && !starts_with_any(vendor, &["Minim", "Requir", "Need", "Expect"]);
        // Distributions add their package's revision: `14.0.0-1ubuntu1`.
        is_vendor.then_some(("clang", stated("clang", rest)?.1.split('-').next()?))?
    } else {
        gnu_compiler(text)?
    };
    Some((tool, split_version(rest)?.0))
}

/// PyTorch's `collect_env` puts the rest of a compiler's banner after its own label.
fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.strip_prefix(label)?.trim_start().strip_prefix(": ")
}

/// `x86_64-linux-gnu-g++-12 (Debian 12.2.0-14) 12.2.0`
fn gnu_compiler(text: &str) -> Option<(&'static str, &str)> {
    if let Some(rest) = text.strip_prefix("GNU Fortran (") {
        return Some(("gfortran", rest.split_once(") ")?.1));
    }
    let (program, rest) = text.split_once(' ')?;
    let (_, version) = rest.strip_prefix('(')?.split_once(") ")?;
    let is_gcc = pattern!(r"(?:^|-)(?:gcc|cc|[gc]\+\+)(?:-[0-9.]+)?(?:\.exe)?$").is_match(program);
    is_gcc.then_some(("gcc", version))
}

/// `asdf global python 3.12.1`, which is how Read the Docs picks its tools.
fn selected(command: &Invocation) -> Option<(&str, &str)> {
    let words: Vec<&str> = command.arguments().iter().map(String::as_str).collect();
    let (tool, version) = match (command.program().as_ref(), words.as_slice()) {
        ("asdf", ["global" | "local" | "set", .., tool, version]) => (*tool, *version),
        ("pyenv", ["global" | "local" | "shell", version]) => ("python", *version),
        _ => return None,
    };
    let tool = match tool {
        "nodejs" => "node",
        "golang" => "go",
        tool => tool,
    };
    let is_exact = split_version(version) == Some((version, "")) && version.split('.').count() > 2;
    (is_exact && tool.starts_with(|c: char| c.is_ascii_lowercase())).then_some((tool, version))
}
