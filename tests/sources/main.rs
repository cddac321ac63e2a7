//! Inputs of every kind, and `history`. Servers are mocks on loopback.

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod bad_input;
mod dates;
mod github;
mod gitlab;
mod history;
mod logs;
mod mock;
mod plain_links;
mod readthedocs;
mod services;
mod wheels;
