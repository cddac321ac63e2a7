//! How `diff` and `explain` explain a change in behaviour.

#[path = "../support/mod.rs"]
mod support;

mod baselines;
mod behaviour;
mod endings;
mod errors;
mod innocent;
mod limits;
mod logs;
mod native;
mod owners;
mod pasted;
mod project;
mod python;
mod recorded;
mod suites;
