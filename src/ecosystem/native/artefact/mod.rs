//! What a library, program, static archive or wheel holds. Nothing in it is run or loaded.
//!
//! [`container`] finds the sections of a binary, and [`device`] walks those that hold GPU code. Both
//! read through a [`Window`], and only headers, so size costs no memory. What they find is
//! [`Contents`], which [`snapshot`] turns into facts.

mod bundle;
mod compressed;
mod container;
mod contents;
mod device;
mod fatbin;
mod snapshot;
mod window;

use std::fs::File;

use anyhow::{Context, Result, bail};

use crate::model::Snapshot;
use crate::source::Zipped;
use container::Format;
use contents::Contents;
use snapshot::Artefact;
pub use snapshot::{NAMED_COMPILER, RUNTIME_NEED};
use window::Window;

pub fn read(file: &File, most_bytes: u64) -> Result<Option<Snapshot>> {
    let whole = Window::of(file)?;
    let head = whole.head()?;
    if head.starts_with(b"PK\x03\x04") {
        // A zip that cannot be listed is reported by whoever reads it as logs.
        let wheel = Zipped::open(file, most_bytes).ok().filter(is_wheel);
        return wheel.map(read_wheel).transpose();
    }
    if Format::of(&head).is_none() {
        return Ok(None);
    }
    let mut contents = Contents::default();
    if let Err(error) = container::read(whole, &mut contents) {
        bail!(
            "it is a binary that is damaged or cut short ({error:#}); build or download it again"
        );
    }
    if contents.is_blank()
        && let Some(what) = contents.unread.first()
    {
        bail!(
            "it holds {what}, which builddrift does not read; give the linked ELF or PE file, or the build's log"
        );
    }
    Ok(Some(Artefact { whole: contents, ..Artefact::default() }.snapshot()))
}

fn is_wheel(zip: &Zipped) -> bool {
    let mut tops = zip.names.iter().filter_map(|name| name.strip_suffix(".dist-info/WHEEL"));
    tops.any(|top| !top.contains('/'))
}

fn read_wheel(mut wheel: Zipped) -> Result<Snapshot> {
    let mut artefact = Artefact::default();
    for (index, name) in std::mem::take(&mut wheel.names).into_iter().enumerate() {
        let unpacked = wheel.unpack(index, |head| Format::of(head).is_some());
        let Some(file) = unpacked.with_context(|| name.clone())? else { continue };
        let mut contents = Contents::default();
        if let Err(error) = container::read(Window::of(&file)?, &mut contents) {
            artefact.damaged.push(format!("{name} is damaged ({error:#})"));
        }
        artefact.add(&name, contents);
    }
    Ok(artefact.snapshot())
}
