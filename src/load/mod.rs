//! An argument → a snapshot: the one place that knows the kinds of input.

mod inventory;

use std::fs::File;
use std::io::Read;

use anyhow::{Context, Result};

use crate::extract::Extractor;
use crate::snapshot::{Place, Snapshot};

/// How inputs are read.
#[derive(Debug, Clone, Default)]
pub struct Options {}

pub fn load(argument: &str, _options: &Options) -> Result<Snapshot> {
    let snapshot = read(argument).with_context(|| format!("cannot read {argument}"))?;
    let snapshot = snapshot.with_context(|| format!("{argument} is not a build log"))?;
    Ok(Snapshot { name: argument.to_owned(), ..snapshot })
}

fn read(argument: &str) -> Result<Option<Snapshot>> {
    if std::path::Path::new(argument).is_dir() {
        return Ok(inventory::of_folder(argument.as_ref())?);
    }
    let mut file = File::open(argument)?;
    let mut head = Vec::new();
    file.by_ref().take(64 << 10).read_to_end(&mut head)?;
    if let Some(snapshot) = inventory::of_file(argument, &head, &mut file)? {
        return Ok(Some(snapshot));
    }
    let mut extractor = Extractor::default();
    extractor.read(head.chain(file), None, &Place::default())?;
    Ok(extractor.finish())
}
