//! The folders of one machine, and the placeholders that stand for them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The folders that a build used, which are no drift when they move.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Roots(pub Vec<Root>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Root {
    pub kind: RootKind,
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RootKind {
    Source,
    Build,
    Temporary,
}

impl RootKind {
    pub const ALL: [RootKind; 3] = [RootKind::Source, RootKind::Build, RootKind::Temporary];

    pub fn placeholder(self) -> &'static str {
        match self {
            RootKind::Source => "<source>",
            RootKind::Build => "<build>",
            RootKind::Temporary => "<tmp>",
        }
    }
}

impl Roots {
    /// `text` with each root replaced by its placeholder, the deepest first.
    pub fn portable(&self, text: &str) -> String {
        let mut roots: Vec<&Root> = self.0.iter().collect();
        roots.sort_by_key(|root| std::cmp::Reverse(root.path.len()));
        roots
            .iter()
            .fold(text.to_owned(), |text, root| text.replace(&root.path, root.kind.placeholder()))
    }
}
