//! Results → text, JSON, Markdown, HTML and CI formats: one folder a command.

pub mod bisect;
pub mod check;
pub mod diff;
pub mod explanation;
pub mod history;
pub mod html;
pub mod json;
pub mod markdown;
pub mod outline;
pub mod page;
pub mod releases;
pub mod show;
