//! Whom a module or a file belongs to.

use std::collections::HashMap;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    /// By its distribution's name, or by its module's if no log lists it.
    Package(String),
    StandardLibrary,
    Project,
    /// Generated code, a launcher script, or a system's or another project's file.
    Unknown,
}

/// The packages of both builds, by the normalised names of their modules.
pub struct Modules(HashMap<String, Vec<String>>);

impl Modules {
    pub fn new(supplied: impl Iterator<Item = (String, String)>) -> Self {
        let mut modules: HashMap<String, Vec<String>> = HashMap::new();
        for (module, package) in supplied {
            modules.entry(key(&module)).or_default().push(package);
        }
        Modules(modules)
    }

    /// The packages that supply a dotted module or name: those of its longest known prefix.
    pub fn suppliers(&self, dotted: &str) -> &[String] {
        let parts: Vec<&str> = dotted.split('.').take(4).collect();
        let mut prefixes = (1..=parts.len()).rev().map(|length| key(&parts[..length].join(".")));
        prefixes.find_map(|prefix| self.0.get(&prefix)).map_or(&[], Vec::as_slice)
    }
}

/// A module may run together the words of its package: `pytest_lazyfixture`.
fn key(name: &str) -> String {
    name.replace(['-', '_', '.'], "").to_ascii_lowercase()
}
