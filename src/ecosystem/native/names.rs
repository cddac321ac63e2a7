//! The names that libraries and toolchains go by, and which facts are therefore one thing.

use super::catalogue::PACKAGES;
use super::{CMAKE_OPTION, CMAKE_PACKAGE, COMPILER, GPU_TARGET};
use crate::model::{Change, ChangeKind, Identity, Kind};
use crate::text::{keys_listing, lists, pattern};

/// The C and C++ compilers of the host.
pub const HOST_COMPILER: Identity = Identity::Toolchain("compiler");
pub const FORTRAN: Identity = Identity::Toolchain("fortran");
/// GNU's linker and assembler.
pub const BINUTILS: Identity = Identity::Toolchain("ld");
/// The C library and the kernel's headers.
pub const SYSROOT: Identity = Identity::Toolchain("sysroot");
pub const CUDA: Identity = Identity::Toolchain("cuda");
pub const HIP: Identity = Identity::Toolchain("hip");

/// What ends the name of one of a library's several packages.
const PARTS: &[&str] = &["-devel", "-dev", "-static", "-headers", "t64"];

/// The parts of the toolchain, by the stems of their programs and packages.
const TOOLCHAINS: &[(&str, Identity)] = &[
    ("gcc g++ gxx cc c++ clang clang++ clangxx c-compiler cxx-compiler", HOST_COMPILER),
    ("gfortran flang fortran-compiler", FORTRAN),
    ("binutils ld", BINUTILS),
    ("sysroot glibc linux-libc musl", SYSROOT),
    ("nvcc cuda cudatoolkit", CUDA),
    ("hip hipcc rocm rocm-core rocm-device-libs rocm-comgr hip-runtime-amd", HIP),
];

/// The packages that come with a compiler. They also move without it, and are then their own things.
const RUNTIMES: &[(&str, Identity)] = &[
    (
        "gcc gcc-ng stdcxx stdcxx-ng stdc++ gomp sanitizer asan tsan ubsan conda-gcc-specs cpp \
         clang clang-cpp compiler-rt cxx",
        HOST_COMPILER,
    ),
    ("gfortran gfortran-ng", FORTRAN),
];

/// What a library's names have in common: `libzstd-dev`, `ZSTD` and `libzstd1` are all `zstd`.
pub fn stem(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let bare = name.strip_prefix("lib").unwrap_or(&name);
    let bare = PARTS.iter().find_map(|end| bare.strip_suffix(end)).unwrap_or(bare);
    let bare = bare.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    let is_ambiguous = bare.len() == name.len() && lists("z bz ssl crypto", bare);
    match keys_listing(PACKAGES, bare).next() {
        Some(stem) if !is_ambiguous => stem.to_owned(),
        _ if bare.is_empty() => name.clone(),

        _ => bare.to_owned(),
    }
}

/// The part of the toolchain that a program or package is.
pub fn toolchain(stem: &str) -> Option<Identity> {
    let is_cuda = pattern!(concat!(
        "^(?:cuda-|(?:cu(?:blas|fft|rand|solver|sparse|file)|npp",
        "|nv(?:ptxcompiler|jitlink|jpeg|fatbin|vm))(?:$|-))",
    ));
    if is_cuda.is_match(stem) && !lists("cuda-python cuda-bindings cuda-core cuda-pathfinder", stem)
    {
        return Some(CUDA);
    }
    TOOLCHAINS.iter().find(|(names, _)| lists(names, stem)).map(|(_, identity)| identity.clone())
}

/// A package's name without the platform that it builds for: `gcc_impl_linux-64` is `gcc`.
fn without_platform(name: &str) -> &str {
    let platform = pattern!("(?:_impl)?_(?:linux|osx|win)-[a-z0-9]+$");
    platform.find(name).map_or(name, |found| &name[..found.start()])
}

/// The compiler that a package is a runtime of.
pub fn runtime_of(name: &str) -> Option<Identity> {
    let stem = stem(without_platform(name));
    let is_compiler = !name.starts_with("lib") && toolchain(&stem).is_some();
    let stem = stem.strip_suffix("-s").unwrap_or(&stem);
    let (_, compiler) = RUNTIMES.iter().find(|(names, _)| lists(names, stem))?;
    (!is_compiler).then(|| compiler.clone())
}

/// What a package of conda or of the system is part of, where that is the toolchain.
pub fn of_toolchain_package(name: &str, all: &[Change]) -> Option<Identity> {
    let part = |name: &str| match name {
        "libc6" | "libc6-dev" | "libc-bin" | "libc-dev-bin" => Some(SYSROOT),
        _ if without_platform(name) == "kernel-headers" => Some(SYSROOT),
        _ => toolchain(&stem(without_platform(name))),
    };
    let Some(compiler) = runtime_of(name) else { return part(name) };
    let is_compiler = |other: &Change| {
        other.how != ChangeKind::Unknown
            && part(&other.name).as_ref() == Some(&compiler)
            && runtime_of(&other.name).is_none()
    };
    Some(if all.iter().any(is_compiler) { compiler } else { Identity::Named(name.to_owned()) })
}

/// Whether a package's name shows it to be a native library's.
pub fn is_library(name: &str) -> bool {
    name.starts_with("lib") || PARTS.iter().any(|end| name.ends_with(end))
}

pub fn of_library(name: &str) -> Identity {
    let stem = stem(name);
    toolchain(&stem).unwrap_or(Identity::Named(stem))
}

pub fn of_program(name: &str) -> Identity {
    let stem = stem(name);
    let is_known = PACKAGES.iter().any(|(known, _)| *known == stem);
    let named = || Identity::Named(if is_known { stem.clone() } else { name.replace('_', "-") });
    toolchain(&stem).unwrap_or_else(named)
}

fn of_language(language: &str) -> Option<Identity> {
    match language {
        "C" | "CXX" | "CUDA_HOST" => Some(HOST_COMPILER),
        "Fortran" => Some(FORTRAN),
        "CUDA" => Some(CUDA),
        "HIP" => Some(HIP),
        _ => None,
    }
}

pub(super) fn identify(change: &Change, _: &[Change]) -> Option<Identity> {
    let name = &change.name;
    match change.kind {
        kind if kind == Kind::TOOL => Some(of_program(name)),
        kind if kind == CMAKE_PACKAGE => Some(of_library(name)),
        kind if kind == COMPILER => of_language(name),
        kind if kind == super::SOURCE_PACKAGE => Some(of_library(crate::text::base_name(name))),
        kind if kind == super::COMPILE_FLAG => Some(super::flags::identity(name)),
        kind if kind == GPU_TARGET => Some(Identity::Target(name.clone())),
        kind if kind == Kind::VARIABLE => Some(match name.as_str() {
            "CC" | "CXX" => HOST_COMPILER,
            _ => Identity::Setting(name.clone()),
        }),
        kind if kind == CMAKE_OPTION => {
            let chosen =
                name.strip_prefix("CMAKE_").and_then(|name| name.strip_suffix("_COMPILER"));
            Some(chosen.and_then(of_language).unwrap_or_else(|| Identity::Setting(name.clone())))
        }
        _ => None,
    }
}
