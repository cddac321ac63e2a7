//! The package index client.
