//! The reports of `history`.
