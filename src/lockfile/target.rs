//! A format that can be written.

use super::{Export, own};
use crate::model::{Kind, Snapshot};

pub struct Target {
    /// The value of `--format`.
    pub name: &'static str,
    pub help: &'static str,
    /// What an input must show for there to be anything to write.
    pub needs: &'static str,
    pub holds: fn(Kind) -> bool,
    /// Whether a file's name, in lower case, asks for this format.
    pub is_named: fn(&str) -> bool,
    pub write: fn(&Request) -> anyhow::Result<Export>,
}

/// What `builddrift lock` is asked to write.
pub struct Request<'a> {
    pub build: &'a Snapshot,
    /// The name of the file in lower case, unless the export is printed.
    pub file_name: Option<String>,
    pub index_url: Option<&'a str>,
}

impl Target {
    /// Whether it is our own lock. Every other holds one environment only.
    pub fn is_own(&self) -> bool {
        self.name == own::TARGET.name
    }
}
