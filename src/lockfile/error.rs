//! Why a lockfile cannot be read.

use serde::de::DeserializeOwned;

use super::files::MOST_MIB;
use crate::model::Kind;
use crate::text::clip;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{0}; correct it, or write the file again")]
    Mistake(Mistake),
    #[error(
        "it has {format} {found}, and this builddrift reads only up to {newest}; upgrade builddrift"
    )]
    Newer { format: &'static str, found: String, newest: u32 },
    #[error("two scopes of `{0}` have the role `main`; keep one, or write the file again")]
    TwoMainScopes(Kind),
    #[error("it lists more than the {most} {what} that a lockfile may; split it")]
    TooMany { most: usize, what: &'static str },

    #[error("it is {what}, which builddrift does not read; give {instead} instead")]
    NotRead { what: &'static str, instead: &'static str },
    #[error("it lists nothing to compare")]
    Empty,
    #[error("it pins no version; give {instead} instead")]
    NothingPinned { instead: &'static str },
    #[error("it starts like a lockfile, but is larger than the {MOST_MIB} MiB that one may be")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{file}: {cause}")]
    Within { file: String, cause: Box<ReadError> },
}

/// A mistake at one place in a file.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {}", clip(message.trim(), 400))]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// Not `#[from]`, which would make it the cause too, and so print it twice.
impl From<Mistake> for ReadError {
    fn from(mistake: Mistake) -> Self {
        ReadError::Mistake(mistake)
    }
}

impl Mistake {
    pub fn in_toml(text: &str, error: &toml::de::Error) -> Self {
        Mistake::at(text, error.span().map_or(0, |span| span.start), error.message())
    }

    /// A mistake that starts at this byte of `text`.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let on_its_line = before.rsplit('\n').next().unwrap_or_default();
        Mistake {
            line: before.matches('\n').count() + 1,
            column: on_its_line.chars().count() + 1,
            message: message.into(),
        }
    }
}

/// Parses TOML, with the place of any mistake.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    toml::from_str(text).map_err(|error| Mistake::in_toml(text, &error))
}

/// Refuses a format whose version, or its first number, is above the newest that is known.
pub fn refuse_newer(format: &'static str, found: &str, newest: u32) -> Result<(), ReadError> {
    match found.split('.').next().map(str::parse::<u32>) {
        Some(Ok(major)) if major <= newest => Ok(()),
        _ => Err(ReadError::Newer { format, found: clip(found, 20).into_owned(), newest }),
    }
}

/// Parses JSON, with the place of any mistake.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    serde_json::from_str(text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        Mistake { line, column, message }
    })
}
