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
    /// What the list calls one: `cmake`, or `CXX compiler`.
    pub fn label(kind: Kind, name: &str) -> String {
        if kind.is_key { format!("{name} {}", kind.noun) } else { name.to_owned() }
    }

    pub fn includes(&self, kind: Kind, name: &str) -> bool {
        kind.is_key || (kind.supplies_programs() && self.0.iter().any(|key| key == name))
    }

    /// The key tools that a build shows, each once, in display order.
    pub fn of<'a>(&'a self, snapshot: &'a Snapshot) -> Vec<(Kind, &'a str, &'a Fact)> {
        let mut tools = Vec::new();
        for name in &self.0 {
            let sections = snapshot.mains().filter(|section| section.kind.supplies_programs());
            let mut facts = sections.filter_map(|it| Some((it.kind, &**name, it.facts.get(name)?)));
            tools.extend(facts.find(|(_, _, fact)| fact.value.stated().is_some()));
        }
        for section in snapshot.mains().filter(|section| section.kind.is_key) {
            tools.extend(section.present().map(|(name, fact)| (section.kind, name, fact)));
        }
        tools
    }
}
