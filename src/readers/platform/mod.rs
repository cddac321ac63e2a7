//! The machine, the source commit and programs' verdicts.

use super::Registration;

pub const READERS: &[Registration] = &[];
