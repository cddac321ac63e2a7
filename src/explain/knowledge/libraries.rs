//! The names that native libraries go by.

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
    let known = super::keys_listing(OTHER_STEMS, bare).next().filter(|_| bare.len() < name.len());
    match known {
        Some(stem) if bare != "xml" && bare != "yaml" => stem.to_owned(),
        _ if bare.is_empty() => name,
        _ => bare.to_owned(),
    }
}
