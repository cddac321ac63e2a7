//! Hosts that build what they deploy: Netlify, Heroku, Render, Vercel and Cloudflare Pages.

use super::{CANCELLED, FAILED, PASSED, conclude};
use crate::framing::command;
use crate::framing::markers::Marker;
use crate::framing::scan::{contains, rsplit_once};
use crate::model::Outcome;

pub const MARKERS: &[Marker] = &[
    // Netlify
    ("Build failed due to a user error", FAILED),
    ("Failing build: Failed to build site", FAILED),
    ("(Netlify Build completed in ", PASSED),
    // Heroku
    (" !     Push rejected", FAILED),
    (" !     Push failed", FAILED),
    ("-----> Launching...", PASSED),
    // Render
    ("==> Build successful", PASSED),
    ("==> Build failed", FAILED),
    ("==> Build canceled", CANCELLED),
    ("==> Running build command '", |stream, out, rest| {
        rsplit_once(rest, "'...").map(|(script, _)| command::begin(stream, out, script)).is_some()
    }),
    // Vercel
    ("Build Completed in /vercel/", PASSED),
    ("Error: Command \"", |stream, out, rest| {
        contains(rest, "\" exited with ") && conclude(stream, out, Outcome::Failure)
    }),
    // Cloudflare Pages
    ("Failed: build command exited with code", FAILED),
    ("Failed: error occurred while running build command", FAILED),
];
