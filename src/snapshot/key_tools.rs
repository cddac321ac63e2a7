//! The tools that reports lead with: a display list over facts.

use super::{Fact, Kind, Snapshot};

const DEFAULT: [&str; 9] =
    ["python", "sphinx", "docutils", "rocm-docs-core", "cmake", "rocm", "hip", "cuda", "nvcc"];

/// The names of the key tools. Compilers always count.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyTools(pub Vec<String>);

impl Default for KeyTools {
    fn default() -> Self {
        KeyTools(DEFAULT.map(str::to_owned).to_vec())
    }
}

impl KeyTools {
    /// Where a key tool's version is looked up, best first.
    pub const KINDS: [Kind; 3] = [Kind::Tool, Kind::PythonPackage, Kind::CondaPackage];

    pub fn includes(&self, kind: Kind, name: &str) -> bool {
        kind == Kind::Compiler
            || (Self::KINDS.contains(&kind) && self.0.iter().any(|key| key == name))
    }

    /// The key tools that a build shows, each once, in display order.
    pub fn of<'a>(&'a self, snapshot: &'a Snapshot) -> Vec<(Kind, &'a str, &'a Fact)> {
        let named = self.0.iter().filter_map(|name| {
            let stated =
                |kind| snapshot.fact(kind, name).filter(|fact| fact.value.stated().is_some());
            Self::KINDS.into_iter().find_map(|kind| Some((kind, name.as_str(), stated(kind)?)))
        });
        let compilers =
            snapshot.main(Kind::Compiler).into_iter().flat_map(|section| section.present());
        named.chain(compilers.map(|(language, fact)| (Kind::Compiler, language, fact))).collect()
    }
}
