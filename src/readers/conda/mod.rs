//! conda, mamba, micromamba and conda-build.

use super::Registration;

pub const READERS: &[Registration] = &[];

#[derive(Debug, Clone, PartialEq)]
pub enum CondaEvent {}
