//! Build systems, compilers and GPU targets.

use super::Registration;

pub const READERS: &[Registration] = &[];

#[derive(Debug, Clone, PartialEq)]
pub enum NativeEvent {}
