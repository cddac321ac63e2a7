//! The formats that can be written.

use std::path::Path;

use crate::ecosystem::conda::CONDA_PACKAGE;
use crate::ecosystem::native::{CMAKE_OPTION, GPU_TARGET};
use crate::ecosystem::python::PYTHON_PACKAGE;
use crate::model::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// builddrift's own lock, with every kind of fact
    Toml,
    /// Pins for pip and uv, with -r or -c
    Requirements,
    /// pylock.toml with each file's URL and hash; needs an index
    Pylock,
    /// environment.yml for micromamba, mamba and conda
    Conda,
    /// Options and GPU targets for `cmake -C`
    Cmake,
}

impl Target {
    /// The format that a file's name asks for. `None` if the name is that of a file that is never written.
    pub fn of_file(path: &Path) -> Option<Target> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let foreign = [
            "uv.lock",
            "poetry.lock",
            "pdm.lock",
            "pipfile.lock",
            "cargo.lock",
            "cmakecache.txt",
            "cmakelists.txt",
            "pyproject.toml",
            "builddrift.toml",
        ];
        Some(match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            _ if foreign.contains(&name.as_str()) => return None,
            "log" | "json" => return None,
            "toml" if name.starts_with("pylock.") => Target::Pylock,
            "txt" | "in" | "freeze" => Target::Requirements,
            "yml" | "yaml" => Target::Conda,
            "cmake" => Target::Cmake,
            _ => Target::Toml,
        })
    }

    pub fn exports(self, kind: Kind) -> bool {
        match self {
            Target::Toml => true,
            Target::Requirements | Target::Pylock => kind == PYTHON_PACKAGE,
            Target::Conda => [CONDA_PACKAGE, PYTHON_PACKAGE].contains(&kind),
            Target::Cmake => [CMAKE_OPTION, GPU_TARGET].contains(&kind),
        }
    }

    /// What an input must show for there to be anything to write.
    pub fn needs(self) -> &'static str {
        match self {
            Target::Toml => "fact about its environment",
            Target::Requirements | Target::Pylock => "Python package that can be pinned",
            Target::Conda => "conda or Python package that can be pinned",
            Target::Cmake => "CMake option or GPU target that can be set",
        }
    }
}
