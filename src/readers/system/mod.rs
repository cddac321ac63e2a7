//! System package managers.

use super::Registration;

pub const READERS: &[Registration] = &[];

#[derive(Debug, Clone, PartialEq)]
pub enum SystemEvent {}
