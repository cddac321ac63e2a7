//! Why an experiment could not go on.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("cannot write to the scratch folder ({0}); set TMPDIR to a folder with room")]
    Scratch(std::io::Error),
    #[error("{} cannot {}", .0.installer, .0.task)]
    Installer(Refusal),
    #[error(transparent)]
    Other(#[from] anyhow::Error),
}

impl Error {
    /// An installer's last lines.
    pub fn output(&self) -> &[String] {
        if let Error::Installer(refusal) = self { &refusal.output } else { &[] }
    }
}

/// What an installer would not do.
#[derive(Debug, Default)]
pub struct Refusal {
    pub installer: &'static str,
    /// Worded to follow "cannot".
    pub task: String,
    /// The last lines that it printed.
    pub output: Vec<String>,
    /// The package at fault, where the output names one.
    pub package: Option<String>,
    pub next_step: Option<&'static str>,
}
