//! Python's installers and environment managers.

use super::Registration;

pub const READERS: &[Registration] = &[];

#[derive(Debug, Clone, PartialEq)]
pub enum PythonEvent {}
