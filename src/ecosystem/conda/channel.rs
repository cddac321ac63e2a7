//! A channel's one name, however a log or a file spells it.

use crate::text::{base_name, pattern};

/// Anaconda's own channels, which conda takes as one.
pub const DEFAULTS: &str = "defaults";

/// `conda-forge`, of `https://conda.anaconda.org/conda-forge/noarch`. A label, or a server other
/// than Anaconda's, is part of the name.
pub fn name(channel: &str) -> Option<String> {
    let platform = pattern!("(?:^|/)(?:noarch|(?:linux|osx|win)-[a-z0-9_]+)?/*$");
    let channel = platform.replace(channel, "");
    let anacondas = pattern!(r"^(?:https?://)?(?:conda\.anaconda\.org|repo\.anaconda\.com)/");
    let channel = anacondas.replace(&channel, "");
    let is_on_disk = channel.starts_with(['/', '.']) || channel.starts_with("file:");
    let name = match &*channel {
        "pkgs/main" | "pkgs/r" | "pkgs/msys2" | "pkgs/free" => DEFAULTS,
        _ if is_on_disk || channel.contains('\\') => base_name(&channel),
        name => name.trim_end_matches("/label/main"),
    };
    // conda marks with `~` where it cut what was too long for its column.
    (!name.is_empty() && !name.contains(['~', '<'])).then(|| name.to_owned())
}

/// Whether one name ends the other: logs drop a channel's server, and a mirror adds its own.
pub fn is_same(one: &str, other: &str) -> bool {
    let (one, other) = (path(one), path(other));
    one.ends_with(&other) || other.ends_with(&one)
}

/// The folders that tell a channel from others, without its server.
fn path(channel: &str) -> Vec<&str> {
    let channel = channel.split_once("://").map_or(channel, |(_, rest)| rest);
    let folders: Vec<&str> = channel.split('/').collect();
    match folders[..] {
        // Early locks kept only the last word.
        ["main" | "r" | "msys2" | "free"] | [.., "pkgs", _] => vec![DEFAULTS],
        [.., public @ ("conda-forge" | "bioconda")] => vec![public],
        [server, _, ..] if is_server(server) => folders[1..].to_vec(),
        _ => folders,
    }
}

fn is_server(folder: &str) -> bool {
    folder.contains(['.', ':'])
}

/// The name as an installer takes it. micromamba prints an address without its scheme.
pub fn address(channel: &str) -> String {
    match channel.split_once('/') {
        Some((server, _)) if is_server(server) && !channel.contains("://") => {
            format!("https://{channel}")
        }
        _ => channel.to_owned(),
    }
}

/// Whether `address` is that of the channel which a log calls `short`.
pub fn spells_out(address: &str, short: &str) -> bool {
    address.strip_suffix(short).is_some_and(|server| server.ends_with('/'))
}
