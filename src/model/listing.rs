//! What a machine's disk showed of one kind of fact.

use super::{Coverage, Fact, Kind, Role, Scope, Section};

/// One list of a capture. It has no scope: only the log around it knows what its folder is called.
#[derive(Debug, Clone, PartialEq)]
pub struct Listing {
    pub section: Section,
    /// The environment or build folder, or `None` for the machine as a whole.
    pub folder: Option<String>,
    /// The folder of the project's source, where the facts may hold it.
    pub source: Option<String>,
    /// Whether its programs come first on `PATH`.
    pub is_active: bool,
    /// Whether the user named another environment, which reports should lead with.
    pub is_aside: bool,
}

impl Listing {
    pub fn new(section: Section) -> Self {
        Listing { section, folder: None, source: None, is_active: false, is_aside: false }
    }

    /// Some facts of a kind, which say nothing of other names.
    pub fn partial(kind: Kind, facts: impl IntoIterator<Item = (String, Fact)>) -> Self {
        let section = Section::new(kind, Scope::default(), Role::Main, Coverage::Partial);
        Listing::new(Section { facts: facts.into_iter().collect(), ..section })
    }
}
