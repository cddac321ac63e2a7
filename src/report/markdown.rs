//! Markdown that keeps log text as text.
