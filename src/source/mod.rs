//! Where bytes come from: files, archives and CI services.
//!
//! An [`Unpacker`] peels compression and archives off one input, within its limits, and hands over
//! each [`Log`] in it. A link is first found as a [`remote::Build`], whose [`remote::Series`] leads
//! to the builds before it. Every request is an [`http::Get`].

mod bundle;
pub mod cache;
mod error;
pub mod http;
mod layout;
mod limits;
pub mod progress;
pub mod ranges;
pub mod remote;
mod sniff;
mod unpack;
mod zipped;

pub use error::Error;
pub use layout::{find_job, lone_job};
pub use sniff::is_web_page;
pub use unpack::{Log, Unpacker};
pub use zipped::Zipped;
