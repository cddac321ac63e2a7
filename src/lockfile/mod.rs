//! Lockfiles, read and written: one file a format.
