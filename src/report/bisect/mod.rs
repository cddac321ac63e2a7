//! The reports of `bisect`.
