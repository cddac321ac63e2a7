//! Changes and findings → violations.
