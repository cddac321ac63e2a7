//! Finds this machine's compilers, GPU toolkits and CMake build folders.

use std::env::var_os;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use super::locks::read::read as read_cache;
use super::{CMAKE_OPTION, CMAKE_PACKAGE, COMPILER};
use crate::lockfile::ReadError;
use crate::lockfile::files::{entries, parsed};
use crate::model::{Coverage, Fact, Gap, Kind, Listing, RootKind, Section, Value};
use crate::survey::Survey;
use crate::text::pattern;

const CACHE: &str = "CMakeCache.txt";
const PROGRAMS: &[&str] =
    &["gcc", "clang", "c++", "cc", "gfortran", "nvcc", "cmake", "ninja", "make"];
const COMPILER_VARIABLES: &[&str] = &["FC", "CC", "CXX"];
const VARIABLES: &[&str] = &[
    "CFLAGS",
    "CXXFLAGS",
    "CPPFLAGS",
    "FFLAGS",
    "LDFLAGS",
    "CMAKE_ARGS",
    "CMAKE_PREFIX_PATH",
    "CUDAARCHS",
    "TORCH_CUDA_ARCH_LIST",
    "PYTORCH_ROCM_ARCH",
];

pub fn look(survey: &mut Survey) {
    survey.variables(COMPILER_VARIABLES);
    survey.variables(VARIABLES);
    PROGRAMS.iter().for_each(|name| _ = survey.program(name));
    for chosen in COMPILER_VARIABLES.iter().filter_map(|name| std::env::var(name).ok()) {
        // `ccache gcc -m64`
        let words = chosen.split_whitespace().take_while(|word| !word.starts_with('-'));
        words.last().map(|compiler| survey.program(compiler));
    }
    toolkits(survey);
    let nests = ["build", "_build", "out", "out/build"];
    for folder in survey.folders(&[], &nests, is_top_build_folder) {
        survey.add(&folder, build_folder(&folder));
    }
}

fn toolkits(survey: &mut Survey) {
    let file = |variables: &[&str], usual: &str, name: &str| {
        let home = variables.iter().find_map(var_os).map_or_else(|| usual.into(), PathBuf::from);
        read_to_string(home.join(name)).unwrap_or_default()
    };
    let rocm = file(&["ROCM_PATH", "ROCM_HOME"], "/opt/rocm", ".info/version");
    // The number of the build follows: `6.4.1-83`.
    if let Some(version) = pattern!(r"^[0-9]+(?:\.[0-9]+)+").find(&rocm) {
        survey.tool("rocm", version.as_str());
    }
    let cuda = file(&["CUDA_HOME", "CUDA_PATH"], "/usr/local/cuda", "version.json");
    let cuda: serde_json::Value = serde_json::from_str(&cuda).unwrap_or_default();
    if let Some(version) = cuda["cuda"]["version"].as_str() {
        survey.tool("cuda", version);
    }
}

/// A folder within another build is that of a subproject or a trial.
fn is_top_build_folder(folder: &Path) -> bool {
    folder.join(CACHE).is_file() && folder.parent().is_none_or(|it| !it.join(CACHE).exists())
}

fn build_folder(folder: &Path) -> Result<Vec<Listing>, ReadError> {
    let text = parsed(&folder.join(CACHE), |text| Ok(text.to_owned()))?.unwrap_or_default();
    let cache = read_cache(&text)?;
    let cmake = cache.fact(Kind::TOOL, "cmake").and_then(|fact| fact.value.text());
    let mut listings = vec![
        Listing::partial(COMPILER, compilers(folder, cmake.unwrap_or_default())?),
        Listing::partial(CMAKE_PACKAGE, packages(&text)),
    ];
    let mut sections = cache.sections;
    sections.retain(|section| section.kind != Kind::TOOL);
    // A configure that failed did not get to the later options.
    if !folder.join("CMakeFiles/TargetDirectories.txt").exists() {
        let cut = |it| Section { coverage: Coverage::Partial, gap: Some(Gap::Unfinished), ..it };
        sections = sections.into_iter().map(cut).collect();
    }
    listings.extend(sections.into_iter().map(Listing::new));
    listings.retain(|listing| !listing.section.facts.is_empty());
    let source = cache.roots.0.into_iter().find(|root| root.kind == RootKind::Source);
    if let Some(options) = listings.iter_mut().find(|it| it.section.kind == CMAKE_OPTION) {
        options.source = source.map(|root| root.path);
    }
    Ok(listings)
}

/// What CMake identified, from `CMakeFiles/3.28.1/CMakeCXXCompiler.cmake` and its like.
fn compilers(folder: &Path, cmake: &str) -> Result<Vec<(String, Fact)>, ReadError> {
    // A distribution may add to the version: `3.28.1-dirty`.
    let is_own = |name: &str| name.split('-').next() == Some(cmake);
    let mut compilers = Vec::new();
    for results in entries(&folder.join("CMakeFiles"), is_own)? {
        for file in entries(&results, |name| name.ends_with("Compiler.cmake"))? {
            compilers.extend(parsed(&file, |text| Ok(compiler(text)))?.flatten());
        }
    }
    Ok(compilers)
}

fn compiler(script: &str) -> Option<(String, Fact)> {
    let maker =
        pattern!(r#"(?m)^set\(CMAKE_([A-Za-z]+)_COMPILER_ID "([^"]+)"\)"#).captures(script)?;
    let version = pattern!(r#"(?m)^set\(CMAKE_[A-Za-z]+_COMPILER_VERSION "([0-9][^"]*)"\)"#);
    let identity = format!("{} {}", &maker[2], &version.captures(script)?[1]);
    Some((maker[1].to_owned(), Fact::new(Value::Is(identity), None)))
}

/// The packages whose version a find module reported, or that have a version file.
fn packages(cache: &str) -> Vec<(String, Fact)> {
    let configured =
        pattern!(r"(?mR)^([^:\s]+)_DIR:(?:PATH|UNINITIALIZED)=(.+)$").captures_iter(cache);
    let configured = configured.filter_map(|found| {
        Some((found[1].to_owned(), version_at(&found[1], Path::new(&found[2]))?))
    });
    let reported =
        pattern!(r"(?m)^FIND_PACKAGE_MESSAGE_DETAILS_([^:\s]+):INTERNAL=.*\[v([0-9][^(\]]*)\(");
    let reported = reported.captures_iter(cache).map(|it| (it[1].to_owned(), it[2].to_owned()));
    configured.chain(reported).map(|(name, it)| (name, Fact::new(Value::Is(it), None))).collect()
}

fn version_at(package: &str, folder: &Path) -> Option<String> {
    let lower = package.to_lowercase();
    let names = [format!("{package}ConfigVersion.cmake"), format!("{lower}-config-version.cmake")];
    let stated = |script: &str| {
        let version = pattern!(r#"(?mi)^\s*set ?\( ?PACKAGE_VERSION +"?([0-9][^"\s)$]*)"? ?\)"#);
        Ok(version.captures(script).map(|found| found[1].to_owned()))
    };
    names.iter().find_map(|name| parsed(&folder.join(name), stated).ok()??)
}
