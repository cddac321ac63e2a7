//! Python source, read and never run.
//!
//! An [`Outline`] is what one file imports and defines. A [`Project`] is a folder of such files,
//! and follows a failure through them.

mod outline;
mod project;
mod reach;

pub use outline::{Definition, Form, Outline};
pub use project::Project;
pub use reach::{Nearness, Start, Use};
