//! One run of an installer.
