//! Warnings, errors and test results.

use super::Registration;

pub const READERS: &[Registration] = &[];

#[derive(Debug, Clone, PartialEq)]
pub enum BehaviourEvent {}
