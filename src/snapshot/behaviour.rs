//! How a build behaved, as opposed to what it was built with.

/// The warnings, errors and test results of one build.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Behaviour {}
