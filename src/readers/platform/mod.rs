//! The machine, the source commit and programs' verdicts.

mod checkout;
mod machine;
mod verdict;
mod verdict_rules;

pub use verdict::Verdicts;
pub use verdict_rules::{FAILS, GOES_ON, PASSES, VERDICTS, Verdict};

use super::Registration;

pub const READERS: &[Registration] = &[checkout::READER, machine::READER];

/// Whether `text` is a commit's hash, perhaps abbreviated.
fn is_commit(text: &str) -> bool {
    (7..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
