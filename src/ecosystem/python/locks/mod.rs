//! Python's lockfiles and environment folders.

pub mod comments;
pub mod folder;
mod locked;
pub mod pin;
mod poetry;
pub mod pylock;
pub mod requirements;
mod uv;

use crate::lockfile::Support;

pub const SUPPORT: Support = Support {
    formats: &[pylock::FORMAT, uv::FORMAT, poetry::FORMAT, requirements::FORMAT],
    targets: &[requirements::TARGET, pylock::TARGET],
    reserved_names: &["uv.lock", "poetry.lock", "pdm.lock", "pipfile.lock", "pyproject.toml"],
    read_folder: folder::read,
    ..Support::NONE
};
