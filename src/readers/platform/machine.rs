//! The operating system, container images and the actions that a job used.

use super::is_commit;
use crate::model::Kind;
use crate::readers::{Events, Line, Next, Reader, Registration};
use crate::text::image_name;

pub const READER: Registration = Registration::starting::<Platform>(&[
    "Distributor ID:",
    "PRETTY_NAME=",
    "Build dist: ",
    "Download action repository '",
    "Source commit SHA: ",
    "Download immutable action package '",
    "Using Docker executor with image ",
    "Using Kubernetes executor with image ",
    "Using docker image sha256:",
    "Digest: sha256:",
]);

#[derive(Default)]
struct Platform {
    /// The image that GitLab runs the job in. Services have images too.
    job_image: Option<String>,
    /// The action whose commit is about to be stated.
    action: Option<String>,
    /// What the line before said, where the next completes it.
    previous: Option<Previous>,
}

enum Previous {
    Distributor,
    Digest(String),
}

impl Reader for Platform {
    fn output(&mut self, line: &Line, events: &mut Events) -> Next {
        let previous = self.previous.take();
        let completed = previous.and_then(|previous| complete(previous, line.text));
        if let Some((name, value)) = completed.or_else(|| self.read(line)) {
            events.fact(line.at, Kind::PLATFORM, &name, &value);
        }
        Next::line_if(self.previous.is_some())
    }
}

impl Platform {
    fn read(&mut self, line: &Line) -> Option<(String, String)> {
        let after = |start| line.text.strip_prefix(start);
        if let Some(name) = after("PRETTY_NAME=") {
            return fact("os", name.trim_matches('"'));
        } else if let Some(name) = after("Build dist: ") {
            return fact("runner-image", name);
        } else if let Some(rest) = after("Download action repository '") {
            let (name, commit) = rest.split_once("' (SHA:")?;
            return action(name, commit.strip_suffix(')')?);
        } else if let Some(commit) = after("Source commit SHA: ") {
            return action(&self.action.take()?, commit);
        } else if let Some(rest) = after("Using docker image ") {
            let (image, digest) = rest.split_once(" for ")?.1.split_once(" with digest ")?;
            let digest = digest.split(' ').next()?.split_once('@')?.1;
            return (self.job_image.as_deref() == Some(image))
                .then(|| fact("image-digest", digest))?;
        } else if let Some((_, rest)) = line.text.split_once(" executor with image ") {
            let image = rest.split(' ').next().filter(|image| !image.contains('$'))?;
            self.job_image = Some(image.to_owned());
            return fact("image", &image_name(image.split('@').next()?));
        } else if let Some(name) = after("Download immutable action package '") {
            self.action = Some(name.trim_end_matches('\'').to_owned());
        } else if let Some(digest) = after("Digest: ") {
            self.previous = Some(Previous::Digest(digest.to_owned()));
        } else if after("Distributor ID:").is_some() {
            self.previous = Some(Previous::Distributor);
        }
        None
    }
}

fn complete(previous: Previous, text: &str) -> Option<(String, String)> {
    match previous {
        Previous::Distributor => fact("os", text.strip_prefix("Description:")?.trim()),
        Previous::Digest(digest) => {
            let image = text.strip_prefix("Status: ")?.rsplit_once(" for ")?.1.split('@').next()?;
            fact(&format!("image {}", image_name(image)), &digest)
        }
    }
}

/// `actions/checkout@v4` keeps its name when a workflow moves to `v5`.
fn action(reference: &str, commit: &str) -> Option<(String, String)> {
    let (name, tag) = reference.split_once('@')?;
    let value = if tag == commit { commit.to_owned() } else { format!("{tag} ({commit})") };
    is_commit(commit).then(|| (format!("action {name}"), value))
}

fn fact(name: &str, value: &str) -> Option<(String, String)> {
    (!value.is_empty()).then(|| (name.to_owned(), value.to_owned()))
}
