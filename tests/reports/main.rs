//! What `show` and `diff` print, on the recorded logs.

#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)]
mod examples;
mod generated;
mod labels;
mod manual;
mod text;
