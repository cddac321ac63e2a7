//! conda's `environment.yml`, saved lists and environment folders.

pub mod folder;
mod lists;
mod read;
pub(super) mod write;

use crate::lockfile::Support;

pub const SUPPORT: Support = Support {
    formats: &[read::FORMAT, lists::FORMAT, lists::FOR_MANY_PLATFORMS],
    targets: &[write::TARGET],
    read_folder: folder::read,
    ..Support::NONE
};
