//! Why a lockfile cannot be read.

use serde::de::DeserializeOwned;

use crate::snapshot::Kind;
use crate::text::clip;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{0}; correct it, or write the file again")]
    Mistake(#[from] Mistake),
    #[error(
        "it has {format} {found}, and this builddrift reads only up to {newest}; upgrade builddrift"
    )]
    Newer { format: &'static str, found: String, newest: u32 },
    #[error("two scopes of `{0}` have the role `main`; keep one, or write the file again")]
    TwoMainScopes(Kind),
    #[error("it lists nothing to compare")]
    Empty,
    #[error(
        "it pins no version; give the output of `pip freeze`, `pip-compile` or `uv pip compile` instead"
    )]
    NothingPinned,
}

/// A mistake at one place in a file.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {}", clip(message.trim(), 400))]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Mistake {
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
    toml::from_str(text).map_err(|error: toml::de::Error| {
        Mistake::at(text, error.span().map_or(0, |span| span.start), error.message())
    })
}
