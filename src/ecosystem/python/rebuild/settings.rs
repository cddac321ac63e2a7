//! The options of `bisect` that say how Python's environments are built.

use std::path::{Path, PathBuf};

use super::installer::Installer;
use crate::ecosystem::python::index::Index;
use crate::ecosystem::python::{PYTHON_PACKAGE, python_name};
use crate::model::{PackageSource, Snapshot};

#[derive(Clone, Default, clap::Args)]
pub struct Settings {
    /// As --online, but list the releases from this index
    #[arg(long, value_name = "URL")]
    pub index_url: Option<String>,
    /// The Python to use where the logged one is not installed: a path or a version
    #[arg(long, value_name = "PYTHON")]
    pub python: Option<String>,
    /// What builds the environments [default: uv if it is on PATH, else pip]
    #[arg(long)]
    pub installer: Option<Installer>,
    /// Build packages that have no wheel, which runs their code
    #[arg(long)]
    pub allow_build: bool,
    /// Install the project in this folder, editable and without its dependencies
    #[arg(long, value_name = "FOLDER")]
    pub project: Option<PathBuf>,
    /// Where releases are listed, if that is allowed.
    #[arg(skip)]
    pub index: Option<Index>,
}

impl Settings {
    /// For trials of a build that has just run in the current folder.
    pub fn like(build: &Snapshot) -> Settings {
        let mut facts = build.main(PYTHON_PACKAGE).into_iter().flat_map(|it| it.facts.values());
        let has_project = facts.any(|fact| fact.package.source == PackageSource::Project);
        Settings {
            installer: Installer::on_path().index_warning().map(|_| Installer::Pip),
            project: has_project.then(|| ".".into()),
            ..Settings::default()
        }
    }

    /// The empty path is the current folder, under which files have their plain names.
    pub fn folder(&self) -> &Path {
        self.project.as_deref().filter(|it| *it != Path::new(".")).unwrap_or(Path::new(""))
    }

    /// The name in the `pyproject.toml` of `--project`, or else of the current folder.
    pub(super) fn project_name(&self) -> Option<String> {
        let file = self.folder().join("pyproject.toml");
        let table: toml::Table = std::fs::read_to_string(file).ok()?.parse().ok()?;
        let poetry = || table.get("tool")?.get("poetry");
        Some(python_name(table.get("project").or_else(poetry)?.get("name")?.as_str()?))
    }
}
