//! Lists a YAML file's values from the parser's events, so that no alias is expanded.

use yaml_rust2::parser::{Event, Parser};

use super::Mistake;

pub const ENVIRONMENT_FILES: [&str; 2] = ["environment.yml", "environment.yaml"];
/// An `environment.yml` goes four deep.
const DEEPEST: usize = 32;

/// A value, under the keys that lead to it. Lists add nothing to the path.
pub struct Scalar {
    /// Such as `dependencies.pip`.
    pub path: String,
    pub text: String,
    pub line: usize,
    pub column: usize,
}

impl Scalar {
    /// Where it stands in the file, if it is an item on a line of its own with no escapes.
    pub fn item_in(&self, file: &str) -> Option<std::ops::Range<usize>> {
        let start: usize = file.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        let item = file[start..].trim_start_matches(' ').strip_prefix("- ")?;
        let rest = item.trim_start_matches([' ', '"', '\'']);
        let start = file.len() - rest.len();
        rest.starts_with(&self.text).then(|| start..start + self.text.len())
    }
}

enum Open {
    List,
    /// With the key whose value is being read.
    Map(Option<String>),
}

pub fn scalars(text: &str) -> Result<Vec<Scalar>, Mistake> {
    let mut parser = Parser::new_from_str(text);
    let (mut open, mut found) = (Vec::new(), Vec::new());
    loop {
        let (event, at) = parser.next_token().map_err(|error| Mistake {
            line: error.marker().line(),
            column: error.marker().col() + 1,
            message: error.info().to_owned(),
        })?;
        let (line, column) = (at.line(), at.col() + 1);
        let ends_value =
            matches!(event, Event::Scalar(..) | Event::SequenceEnd | Event::MappingEnd);
        match (event, open.last_mut()) {
            (Event::StreamEnd, _) => return Ok(found),
            (Event::Scalar(text, ..), Some(Open::Map(key @ None))) => {
                *key = Some(crate::text::clip(&text, 20).into_owned());
                continue;
            }
            (Event::Scalar(text, ..), _) => {
                found.push(Scalar { path: path(&open), text, line, column })
            }
            (Event::SequenceStart(..), _) => open.push(Open::List),
            (Event::MappingStart(..), _) => open.push(Open::Map(None)),
            (Event::SequenceEnd | Event::MappingEnd, _) => _ = open.pop(),
            (Event::Alias(_), _) => {
                return Err(Mistake { line, column, message: "aliases are not read".to_owned() });
            }
            _ => {}
        }
        if open.len() > DEEPEST {
            return Err(Mistake {
                line,
                column,
                message: format!("nested more than {DEEPEST} deep"),
            });
        }
        if let (true, Some(Open::Map(key))) = (ends_value, open.last_mut()) {
            *key = None;
        }
    }
}

fn path(open: &[Open]) -> String {
    let keys = open.iter().filter_map(|open| match open {
        Open::Map(key) => key.as_deref(),
        Open::List => None,
    });
    keys.collect::<Vec<_>>().join(".")
}
