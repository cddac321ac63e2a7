//! Why an experiment could not go on.

use super::pin::Pin;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error(
        "--python {0} names no Python 3 that is installed; give a path, or a version such as 3.12"
    )]
    NoSuchPython(String),
    #[error("no Python 3 is on PATH; name one with --python")]
    NoPython,
    #[error("{0} shows no Python packages, and they are all that bisect can rebuild")]
    NoPackages(String),
    #[error("cannot write to the scratch folder ({0}); set TMPDIR to a folder with room")]
    Scratch(std::io::Error),
    #[error("{installer} cannot {task}")]
    Installer { installer: &'static str, task: &'static str, output: Vec<String> },
    #[error("{installer} cannot install {pin}")]
    Uninstallable { installer: &'static str, pin: Pin, output: Vec<String>, allow_build: bool },
    #[error(
        "{installer} left {name} at another version than was asked; look for an override or a target folder in its settings"
    )]
    Overridden { installer: &'static str, name: String },
    #[error(transparent)]
    Index(#[from] crate::ecosystem::python::index::Error),
}

impl Error {
    /// The last lines that the installer printed.
    pub fn output(&self) -> &[String] {
        match self {
            Error::Installer { output, .. } | Error::Uninstallable { output, .. } => output,
            _ => &[],
        }
    }

    /// The next step, where the message lacks it.
    pub fn hint(&self) -> Option<&'static str> {
        matches!(self, Error::Uninstallable { allow_build: false, .. }).then_some(
            "If it has no wheel for this Python, --allow-build builds it from source, which runs its code.",
        )
    }
}
