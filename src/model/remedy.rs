//! How to undo a change.

use super::Change;

/// How to undo one change. Every text is one line, and a shell's words in it are quoted.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    /// A requirement, and its installer where that does not go without saying.
    Pin { installer: Option<&'static str>, requirement: String },
    /// Arguments for the command that configures the build.
    Configure(String),
    /// A command of the package's own manager.
    Run(String),
    /// No line would bring it back, so this says in words what to do.
    Restore(String),
    /// The old build did not have it.
    Drop(String),
}

impl Remedy {
    /// The remedy that fits a fact of any kind.
    pub fn in_words(change: &Change) -> Remedy {
        let name = &change.name;
        let Some(old) = change.old.present() else {
            return Remedy::Drop(format!("build without {name}"));
        };
        let variant = change.variants().map(|variants| format!(" ({})", variants.words()[0]));
        let words = match old.value.stated() {
            Some(old) if change.new.present().is_some() => format!("use {name} {old}"),
            Some(old) => format!("install {name} {old}"),
            None => format!("install {name}"),
        };
        Remedy::Restore(words + &variant.unwrap_or_default())
    }
}

impl Change {
    /// How to undo this change on its own.
    pub fn remedy(&self) -> Remedy {
        self.kind.rules.undo(self).unwrap_or_else(|| Remedy::in_words(self))
    }
}

impl std::fmt::Display for Remedy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Remedy::Pin { requirement: text, .. }
        | Remedy::Configure(text)
        | Remedy::Run(text)
        | Remedy::Restore(text)
        | Remedy::Drop(text)) = self;
        f.pad(&text.replace('\n', " "))
    }
}
