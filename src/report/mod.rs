//! Results → text, Markdown, HTML, JSON and CI formats.
//!
//! Each command has a folder, which lays its result out once, as a `Document`: blocks such as a
//! heading, a list or a suspect's card. They are made of `Line`s, each a few
//! `Phrase`s with the lines of the logs that bear them out. A document holds
//! plain text and knows no format. `Document::text`, `Document::markdown` and
//! `Document::html` render any of them, and each keeps a log's words from becoming its markup.
//!
//! ```text
//! let mut document = Document::new("explain", &build.name, "Likely cause");
//! explanation::verdict(&mut document, Logs::one(build), &explanation);
//! document.section("To try", "", List::new(Form::Commands, commands));
//! print(&document.text(screen));
//! ```
//!
//! JSON is a promise to scripts, so each folder has types of its own for it, in `json.rs`.

pub mod bisect;
pub mod check;
pub mod diff;
mod document;
pub mod explain;
mod explanation;
mod gaps;
pub mod history;
mod html;
pub mod json;
mod markdown;
mod releases;
mod requirers;
pub mod run;
pub mod show;
mod text;

pub use document::{Document, Tone};
pub use text::{Screen, inert};
