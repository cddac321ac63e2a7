//! `builddrift history`.

use anyhow::{Result, bail};

use super::Exit;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Exit> {
    bail!("`history` is not implemented yet")
}
