//! Why an input's bytes hold no log.

use std::io;

use indicatif::BinaryBytes;

use super::limits::{MOST_ENTRIES, MOST_NESTING};

/// Each message follows the input's name, and ends with the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no such file or folder; check the path")]
    Missing,
    #[error("it is empty; save the log again, with standard error too (`> build.log 2>&1`)")]
    Empty,
    #[error("it is a binary file, not a log; give the build's raw text log")]
    Binary,
    #[error("it is rich text (RTF), not a log; save it as plain text")]
    RichText,
    #[error("it is compressed with {0}; unpack it first, or pipe `{0} -dc` into `-`")]
    Compressed(&'static str),
    #[error("it holds no log files; give the folder or archive that has the build's logs")]
    NoLogs,
    #[error("it is damaged or cut short ({0}); download it again")]
    Damaged(String),
    #[error("it holds more than {}; raise --max-size if that is expected", BinaryBytes(*.0))]
    TooLarge(u64),
    #[error("it holds more than {MOST_ENTRIES} entries; give only the logs that you need")]
    TooManyEntries,
    #[error("its list of entries is larger than any real one; give only the logs that you need")]
    ListTooLarge,
    #[error("it is packed more than {MOST_NESTING} layers deep; unpack it first")]
    TooDeep,
    #[error("it has no job named `{wanted}`; give --job one of {}", listed(.known))]
    NoSuchJob { wanted: String, known: Vec<String> },
}

impl Error {
    /// Blames a decoder's error on the input, unless it is the system's or one of these.
    pub(super) fn damaged(error: io::Error) -> io::Error {
        let is_ours = error.get_ref().is_some_and(|inner| inner.is::<Error>());
        if is_ours || error.raw_os_error().is_some() {
            return error;
        }
        Error::Damaged(error.to_string()).into()
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        io::Error::other(error)
    }
}

fn listed(names: &[String]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
