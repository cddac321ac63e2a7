//! What is known beyond the two inputs: from the project's source, or from an index.

use std::collections::BTreeMap;

use super::case::Case;
use super::evidence::Notes;
use crate::model::{Kind, ReleaseTimes};

#[derive(Default)]
pub struct Research {
    /// When the new build's packages were released.
    pub released: ReleaseTimes,
    /// The packages that each of the new build's requires, by its own metadata.
    pub requirements: BTreeMap<(Kind, String), Vec<String>>,
    pub witnesses: Vec<Box<dyn Witness>>,
}

/// A rule of evidence that brings material of its own.
pub trait Witness {
    fn weigh(&self, case: &Case, notes: &mut Notes);
}
