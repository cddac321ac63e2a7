//! The text of a capture: [`Listing`](crate::model::Listing)s → a block of lines, and back.
//!
//! ```text
//! builddrift capture 1 begins
//! list 1 tool rows=1;
//! 1/cmake 3.28.1;
//! builddrift capture of 1 list ends
//! ```
//!
//! A block travels through logs and pastes, which drop, cut, wrap and interleave lines. So each
//! line ends in `;`, each row names its list, and rows and lists are counted.

mod read;
mod words;
mod write;

pub use read::{Mark, OpenBlock, Taken, is_line};
pub use write::write;

/// A later builddrift may add kinds and attributes, which an earlier one skips, without a new number.
const FORMAT: u32 = 1;
const LONGEST_LINE: usize = 16 << 10;

/// What a row has in place of a value.
const ABSENT: &str = "absent";
const PRESENT: &str = "present";
/// The source of a package that an index is known to have given.
const INDEX: &str = "index";
