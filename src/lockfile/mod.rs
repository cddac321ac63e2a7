//! Reads and writes lockfiles, and takes the inventory of an environment's folder.
//!
//! An ecosystem gives its [`Support`]: each [`Format`] that it reads, each [`Target`] that it
//! writes as an [`Export`], and how to read its folders. [`Formats`] holds them all, beside
//! builddrift's [`own`] lock and saved JSON, which take any kind of fact. A format knows its files
//! by their [`Head`], and whatever it reads is held to the rules of the model afterwards.

mod error;
pub mod export;
mod facts;
pub mod files;
mod formats;
pub mod own;
mod saved;
mod target;
pub mod yaml;

pub use error::{Mistake, ReadError, from_json, from_toml, refuse_newer};
pub use export::Export;
pub use facts::{add_alternative, inventory, is_on_disk, sole_section};
pub use formats::{Format, Formats, Head, Support};
pub use target::{Request, Target};
