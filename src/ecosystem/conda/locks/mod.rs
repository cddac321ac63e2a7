//! conda's `environment.yml`, saved lists and environment folders.

mod folder;
mod lists;
mod read;
mod write;
mod yaml;

use crate::lockfile::Support;

pub const SUPPORT: Support = Support {
    formats: &[read::FORMAT, lists::FORMAT, lists::FOR_MANY_PLATFORMS],
    targets: &[write::TARGET],
    read_folder: folder::read,
    ..Support::NONE
};

/// `conda-forge`, from the forms that logs and metadata have: `https://conda.anaconda.org/conda-forge/noarch`.
pub fn channel_name(channel: &str) -> &str {
    let channel = channel.trim_end_matches('/');
    let subdirectory = crate::text::pattern!("/(?:noarch|(?:linux|osx|win)-[a-z0-9]+)$");
    let channel = subdirectory.find(channel).map_or(channel, |found| &channel[..found.start()]);
    match channel.strip_prefix("https://repo.anaconda.com/").unwrap_or(channel) {
        "pkgs/main" | "pkgs/r" | "pkgs/msys2" | "pkgs/free" => "defaults",
        _ => channel.strip_prefix("https://conda.anaconda.org/").unwrap_or(channel),
    }
}
