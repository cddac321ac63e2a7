//! The folders of one machine, and the placeholders that stand for them.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::pattern;

/// The folders that a build used, which are no drift when they move.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Roots(pub Vec<Root>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Root {
    pub kind: RootKind,
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RootKind {
    Source,
    Build,
    Temporary,
}

impl RootKind {
    pub const ALL: [RootKind; 3] = [RootKind::Source, RootKind::Build, RootKind::Temporary];

    pub fn placeholder(self) -> &'static str {
        match self {
            RootKind::Source => "<source>",
            RootKind::Build => "<build>",
            RootKind::Temporary => "<tmp>",
        }
    }
}

impl Roots {
    /// `text` with each root replaced by its placeholder, the deepest first, and with folders of
    /// random names replaced whether or not they are known as roots.
    pub fn portable(&self, text: &str) -> String {
        let mut portable = String::with_capacity(text.len());
        let mut done = 0;
        for start in path_starts(text) {
            if let Some((length, kind)) =
                (start >= done).then(|| self.root_of(&text[start..])).flatten()
            {
                portable.push_str(&text[done..start]);
                portable.push_str(kind.placeholder());
                done = start + length;
            }
        }
        portable + &text[done..]
    }

    /// The length and kind of the deepest root that `path` starts with.
    fn root_of(&self, path: &str) -> Option<(usize, RootKind)> {
        let known = self.0.iter().filter_map(|root| Some((root.length_in(path)?, root.kind)));
        let temporary = temporary_length(path).map(|length| (length, RootKind::Temporary));
        // A build in the source's own folder calls it the source, whichever was seen first.
        known.chain(temporary).max_by_key(|(length, kind)| (*length, Reverse(*kind as u8)))
    }
}

impl Root {
    /// Windows tools spell one folder with either slash, and in either case.
    fn length_in(&self, path: &str) -> Option<usize> {
        let root = self.path.trim_end_matches(['/', '\\']);
        if root.len() < 3 || SYSTEM_FOLDERS.contains(&root) {
            return None;
        }
        let (start, rest) = path.split_at_checked(root.len())?;
        let fold = |byte: u8| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
        let is_same = start == root
            || !root.starts_with('/') && start.bytes().map(fold).eq(root.bytes().map(fold));
        (is_same && !rest.starts_with(is_in_name)).then_some(root.len())
    }
}

/// A project may lie straight in one of these, but so does much else.
const SYSTEM_FOLDERS: &[&str] = &["/usr", "/usr/local", "/opt", "/home", "/var", "/tmp"];
/// No temporary folder's name ends further into a path than this.
const DEEPEST_TEMPORARY: usize = 512;

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "._-+@~".contains(c)
}

/// Where absolute paths start in `text`: at its start, in a list, or straight after a flag like `-I`.
fn path_starts(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(['/', '\\']).filter_map(|(slash, _)| {
        let has_drive = |before: &str| {
            before.ends_with(|c: char| c.is_ascii_alphabetic())
                && is_boundary(&before[..before.len() - 1])
        };
        match text[..slash].strip_suffix(':') {
            Some(before) if has_drive(before) => Some(slash - 2),
            _ => is_boundary(&text[..slash]).then_some(slash),
        }
    })
}

fn is_boundary(before: &str) -> bool {
    let before = ["-I", "-L", "-B", "-F", "-isystem", "file://"]
        .iter()
        .find_map(|flag| before.strip_suffix(flag))
        .unwrap_or(before);
    !before.ends_with(|c: char| is_in_name(c) || "/\\>})".contains(c))
}

/// The length of `path` up to the end of its last folder with a generated name.
fn temporary_length(path: &str) -> Option<usize> {
    let path = &path[..path.floor_char_boundary(DEEPEST_TEMPORARY)];
    let ends_path = |(at, c): &(usize, char)| " ;,\"'=".contains(*c) || *c == ':' && *at > 1;
    let path = &path[..path.char_indices().find(ends_path).map_or(path.len(), |(at, _)| at)];
    let (mut end, mut parent, mut found) = (0, "", None);
    for name in path.split(['/', '\\']) {
        end += name.len();
        if is_generated(name, parent) {
            found = Some(end);
        }
        (end, parent) = (end + 1, name);
    }
    found
}

fn is_generated(name: &str, parent: &str) -> bool {
    let is_in_temporary =
        ["tmp", "temp", "_temp", "T"].iter().any(|folder| parent.eq_ignore_ascii_case(folder));
    // What `mktemp` makes of a template such as `build.XXXXXX`.
    let ending = name.rsplit(['.', '-', '_']).next().unwrap_or(name);
    let has = |class: fn(&u8) -> bool| ending.bytes().skip(1).any(|byte| class(&byte));
    let is_random = ending.len() >= 6 && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    name.len() >= 6
        && (is_in_temporary && is_random
            || pattern!(concat!(
                // Python's `tempfile`, `mktemp`, and Rust's `tempfile` in uv
                r"^(?:tmp[a-z0-9_]{8}|tmp\.[A-Za-z0-9]{6,10}|\.tmp[A-Za-z0-9]{6}",
                // pip, build and cibuildwheel
                r"|(?:pip(?:-[a-z]+){1,3}|build-env|build-via-sdist|cibw-run)-[a-z0-9_]{8}",
                r"|[A-Za-z0-9._-]+_[0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
                // conda-build's time stamp
                r"|[A-Za-z0-9._-]+_1[0-9]{9}(?:[0-9]{3})?)$"
            ))
            .is_match(name))
}
