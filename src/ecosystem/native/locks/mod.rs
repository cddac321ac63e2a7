//! CMake's files: its cache, its build folder and `compile_commands.json` are read, and a script
//! for `cmake -C` is written.

mod database;
mod folder;
pub mod read;
mod write;

pub(super) use write::cache_entry;

use crate::lockfile::Support;

pub const SUPPORT: Support = Support {
    read_folder: folder::read,
    formats: &[database::FORMAT, read::FORMAT],
    targets: &[write::TARGET],
    reserved_names: &["cmakecache.txt", "cmakelists.txt"],
    read_artefact: super::artefact::read,
};

/// The options that list AMD's GPU targets, and NVIDIA's.
const AMD_LISTS: [&str; 3] = ["GPU_TARGETS", "AMDGPU_TARGETS", "CMAKE_HIP_ARCHITECTURES"];
const NVIDIA_LIST: &str = "CMAKE_CUDA_ARCHITECTURES";

pub(super) const GENERATOR: &str = "CMAKE_GENERATOR";

/// Whether an option names a language's compiler, which may be given with its folder or without.
pub(super) fn is_compiler(option: &str) -> bool {
    option.starts_with("CMAKE_") && option.ends_with("_COMPILER")
}
