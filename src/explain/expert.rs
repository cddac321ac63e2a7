//! What `explain` asks of an ecosystem, and all that an ecosystem may use to answer.

pub use super::candidate::Id;
pub use super::case::{Case, Scene, package};
pub use super::clue::{Clue, Role};
pub use super::elsewhere::Pointer;
pub use super::evidence::{Notes, OfCase, OfClue, Rule, program};
pub use super::mention::{Form, Word};
pub use super::owner::Owner;
pub use super::research::Witness;
pub use super::unlisted::Unlisted;
pub use super::{Reason, lineage, mention, programs};
use crate::model::{Change, Frame, Snapshot, Speaker, Symptom};

/// Each ecosystem's [`Expert`]. Where one answer is needed, the first to give one decides.
pub type Experts = Vec<&'static dyn Expert>;

/// What an ecosystem knows of errors. It need answer only what it has a view on.
pub trait Expert: Sync {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary::NONE
    }

    /// The modules that the two builds' packages supply, as `(module, package)`, surest first.
    fn modules(&self, _builds: [&Snapshot; 2], _changes: &[Change]) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Whose file a frame is in. A file that no expert knows is the project's.
    fn owner(&self, _case: &Case, _frame: &Frame) -> Option<Owner> {
        None
    }

    /// The change that a frame's file is part of, where its owner is no [`Owner::Package`].
    fn changed_owner(&self, _case: &Case, _frame: &Frame) -> Option<Id> {
        None
    }

    /// The change that a word of a message names.
    fn named(&self, _case: &Case, _word: &Word) -> Option<(Id, Form)> {
        None
    }

    /// The changes that a word hints at, when no expert finds that it names one.
    fn hinted(&self, _case: &Case, _word: &Word) -> Vec<(Id, Form)> {
        Vec::new()
    }

    /// Whether a name comes with the language.
    fn is_built_in(&self, _name: &str) -> bool {
        false
    }

    /// Whether an error with these frames arose away from this one of a thing's changes.
    fn is_aside(&self, _frames: &[Frame], _change: &Change) -> bool {
        false
    }

    /// Whether a change can have no part in a failure, and so is no suspect at all.
    fn rules_out(&self, _scene: &Scene, _change: &Change) -> bool {
        false
    }

    /// Whether a failure arose while this package was being built. Then nothing rules it out.
    fn is_being_built(&self, _scene: &Scene, _change: &Change) -> bool {
        false
    }

    /// The packages that an error points at, and that the new build does not list.
    fn unlisted(&self, _builds: [&Snapshot; 2], _error: &Symptom) -> Vec<Unlisted> {
        Vec::new()
    }

    /// The changed tool whose own warning this is.
    fn issuer(&self, _case: &Case, _warning: &Symptom) -> Option<Id> {
        None
    }

    /// The mistake in the project that a clue points at.
    fn mistake(&self, _case: &Case, _clue: &Clue) -> Option<Pointer> {
        None
    }

    fn clue_rules(&self) -> &'static [OfClue] {
        &[]
    }

    fn case_rules(&self) -> &'static [OfCase] {
        &[]
    }
}

/// Names that the general rules treat apart. Each list is of words, with spaces between them.
pub struct Vocabulary {
    /// An interpreter's tool, and the names that it goes by.
    pub runtimes: &'static [(&'static str, &'static str)],
    /// What ends the name of a file, which names no package.
    pub file_endings: &'static str,
    /// Packages whose frames surround any failure: test runners, launchers and installers.
    pub launchers: &'static str,
    /// Packages that projects seldom call, and that move in most weeks.
    pub plumbing: &'static str,
    /// Programs whose job is to report a failed assertion. Their plugins are named after them.
    pub test_runners: &'static str,
    /// Programs that run other people's code and fail whenever that does, and how they speak when
    /// the complaint is their own.
    pub runners: (&'static str, Speaker),
    /// Programs that only pass on what others say, so that running one is no evidence against it.
    pub messengers: &'static str,
    /// The packages and tools that do a program's work, besides the one of its own name.
    pub parts: &'static [(&'static str, &'static str)],
}

impl Vocabulary {
    pub const NONE: Vocabulary = Vocabulary {
        runtimes: &[],
        file_endings: "",
        launchers: "",
        plumbing: "",
        test_runners: "",
        runners: ("", Speaker::Other),
        messengers: "",
        parts: &[],
    };
}
