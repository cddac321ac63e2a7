//! Finds and reads the policy file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::output;
use crate::lockfile::ReadError;
use crate::model::KeyTools;
use crate::policy::file::{NAME, PolicyFile};
use crate::text;

const MOST_MIB: u64 = 1;

/// The named file, or else the current folder's, or else the defaults. Its `lock` is made usable from here.
pub fn load(named: Option<&Path>) -> Result<PolicyFile> {
    let Some(path) = named.or(Some(Path::new(NAME)).filter(|path| path.exists())) else {
        return Ok(PolicyFile::default());
    };
    let mut file = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    file.lock = file.lock.map(|lock| path.parent().unwrap_or(path).join(lock));
    Ok(file)
}

/// The lock that the current folder's policy file names, if it is there yet.
pub fn lock() -> Option<String> {
    let file = load(None).inspect_err(|error| output::warning(format_args!("{error:#}"))).ok()?;
    Some(file.lock.filter(|lock| lock.exists())?.to_string_lossy().into_owned())
}

/// The tools that reports lead with. A mistake in the file stops only `check`.
pub fn key_tools() -> KeyTools {
    let file = load(None).inspect_err(|error| output::warning(format_args!("{error:#}")));
    file.unwrap_or_default().key_tools()
}

fn read(path: &Path) -> Result<PolicyFile> {
    let (mut bytes, most) = (Vec::new(), MOST_MIB << 20);
    if text::decoded(File::open(path)?).take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        bail!("it is larger than the {MOST_MIB} MiB that a policy file may be");
    }
    PolicyFile::read(&String::from_utf8_lossy(&bytes)).map_err(|error| match error {
        ReadError::Mistake(mistake) => mistake.into(),
        other => other.into(),
    })
}
