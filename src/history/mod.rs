//! Many snapshots → a timeline and suspects.
