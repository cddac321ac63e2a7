//! Where bytes come from: files, archives and CI services.

mod bundle;
mod error;
pub mod http;
mod layout;
mod limits;
mod progress;
pub mod remote;
mod sniff;
mod unpack;

pub use error::Error;
pub use sniff::is_web_page;
pub use unpack::{Log, Unpacker};
