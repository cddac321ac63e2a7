//! The names that libraries and toolchains go by, and which facts are therefore one thing.

use super::{CMAKE_OPTION, CMAKE_PACKAGE, COMPILER, GPU_TARGET};
use crate::model::{Change, Identity, Kind};
use crate::text::{keys_listing, lists};

/// The C and C++ compilers of the host.
pub const HOST_COMPILER: Identity = Identity::Toolchain("compiler");
pub const CUDA: Identity = Identity::Toolchain("cuda");
pub const HIP: Identity = Identity::Toolchain("hip");

/// Other stems of a library's package, file, header and symbol names.
pub const OTHER_STEMS: &[(&str, &str)] = &[
    ("openssl", "ssl crypto evp x509 rsa hmac"),
    ("zlib", "z zlib1g zconf"),
    ("expat", "xml"),
    ("bzip", "bz bzlib"),
    ("gtest", "googletest testing gmock"),
    ("protobuf", "protoc"),
    ("absl", "abseil"),
    ("opencv", "cv"),
    ("yaml-cpp", "yaml"),
    ("nlohmann_json", "nlohmann"),
    ("hdf", "h5"),
    ("lzma", "xz"),
];

/// What a library's names have in common: `libzstd-dev`, `ZSTD` and `libzstd1` are all `zstd`.
pub fn stem(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let bare = name.strip_prefix("lib").unwrap_or(&name);
    let bare =
        ["-devel", "-dev", "t64"].iter().find_map(|end| bare.strip_suffix(end)).unwrap_or(bare);
    let bare = bare.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    let known = if bare.len() < name.len() { keys_listing(OTHER_STEMS, bare).next() } else { None };
    match known {
        Some(stem) if bare != "xml" && bare != "yaml" => stem.to_owned(),
        _ if bare.is_empty() => name,
        _ => bare.to_owned(),
    }
}

/// The part of the toolchain that a program or package is.
pub fn toolchain(stem: &str) -> Option<Identity> {
    let parts = [
        ("gcc g++ gxx cc c++ clang clang++ gcc_linux gxx_linux", HOST_COMPILER),
        ("nvcc cuda cudatoolkit cuda-nvcc cuda-toolkit cuda-version", CUDA),
        ("hip hipcc rocm", HIP),
    ];
    parts.into_iter().find(|(names, _)| lists(names, stem)).map(|(_, identity)| identity)
}

pub fn of_library(name: &str) -> Identity {
    let stem = stem(name);
    toolchain(&stem).unwrap_or(Identity::Named(stem))
}

pub fn of_program(name: &str) -> Identity {
    toolchain(&stem(name)).unwrap_or_else(|| Identity::Named(name.replace('_', "-")))
}

fn of_language(language: &str) -> Option<Identity> {
    match language {
        "C" | "CXX" | "CUDA_HOST" => Some(HOST_COMPILER),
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
