//! `builddrift capture`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Exit, output};
use crate::{block, capture};

/// Print this machine's environments as text that every command reads, alone or inside a log
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pip install -q -r requirements.txt && builddrift capture\n  builddrift capture /opt/venv build > capture.txt"
)]
pub struct Args {
    /// A project, an environment or a build folder [default: the current folder]
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
}

pub fn run(Args { folders }: Args) -> Result<Exit> {
    for folder in &folders {
        folder.read_dir().with_context(|| {
            format!(
                "cannot look in {}; name the folder of a project, an environment or a build",
                folder.display()
            )
        })?;
    }
    let found = capture::survey(&folders);
    found.problems.iter().for_each(output::warning);
    output::print(&block::write(&found.listings))?;
    Ok(Exit::Success)
}
