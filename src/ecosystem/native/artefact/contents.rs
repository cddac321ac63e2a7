//! What was found in one binary, or in several together.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::version;
use crate::text::{clip, pattern, tidy_string};

/// Of each sort of thing. No real binary comes near it.
const MOST: usize = 256;
const LONGEST_PATH: usize = 300;

/// The prefixes of symbol versions, and what facts call their library.
const RUNTIMES: [(&str, &str); 3] =
    [("GLIBC_", "glibc"), ("GLIBCXX_", "libstdc++"), ("CXXABI_", "libstdc++-abi")];

/// The form of a target's code. Of several, the last counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Code {
    Ptx,
    /// A later link decides it, or the container does not say.
    Unstated,
    Machine,
}

#[derive(Default)]
pub struct Contents {
    pub targets: BTreeMap<String, Code>,
    /// Each compiler, with one of its versions.
    pub compilers: BTreeSet<(&'static str, String)>,
    /// The newest version that is needed of each runtime library.
    pub needs: BTreeMap<&'static str, String>,
    /// The absolute folders in which the loader is told to look.
    pub search_paths: BTreeSet<String>,
    /// Whether any of it is a library or program, which states all that it needs.
    pub is_linked: bool,
    /// Whether any of it is code for the host.
    pub has_host_code: bool,
    /// What may hold more targets, worded to follow "holds".
    pub unread: BTreeSet<&'static str>,
}

impl Contents {
    pub fn is_blank(&self) -> bool {
        !self.has_host_code && self.targets.is_empty()
    }

    pub fn add_target(&mut self, name: &str, code: Code) {
        if let Some(known) = self.targets.get_mut(name) {
            *known = code.max(*known);
        } else if self.targets.len() < MOST {
            self.targets.insert(name.to_owned(), code);
        } else {
            self.unread.insert("more targets than any real build");
        }
    }

    /// One entry of `.comment`, such as `GCC: (Debian 12.2.0-14) 12.2.0`.
    pub fn add_comment(&mut self, comment: &str) {
        let makers = [
            ("gcc", pattern!(r"^GCC: \(.*?\) ([0-9][0-9.]{0,20})")),
            ("clang", pattern!(r"clang version ([0-9][0-9a-z.]{0,20})")),
            ("rustc", pattern!(r"^rustc version ([0-9][0-9.]{0,20})")),
        ];
        for (name, banner) in makers {
            if let Some(found) = banner.captures(comment) {
                add(&mut self.compilers, (name, found[1].to_owned()));
            }
        }
    }

    /// A version that a symbol needs, such as `GLIBC_2.34`.
    pub fn add_symbol_version(&mut self, name: &str) {
        for (prefix, library) in RUNTIMES {
            if let Some(needed) = name.strip_prefix(prefix)
                && pattern!(r"^[0-9][0-9.]{0,20}$").is_match(needed)
            {
                self.add_need(library, needed);
            }
        }
    }

    fn add_need(&mut self, library: &'static str, needed: &str) {
        if self.needs.get(library).is_none_or(|known| version::by_segments(known, needed).is_lt()) {
            self.needs.insert(library, needed.to_owned());
        }
    }

    pub fn add_search_paths(&mut self, list: &str) {
        for folder in list.split(':').filter(|folder| folder.starts_with('/')) {
            let folder = clip(&tidy_string(folder), LONGEST_PATH).replace(['\n', '\t'], " ");
            add(&mut self.search_paths, folder);
        }
    }

    pub fn absorb(&mut self, other: &Contents) {
        other.targets.iter().for_each(|(name, code)| self.add_target(name, *code));
        other.compilers.iter().for_each(|it| add(&mut self.compilers, it.clone()));
        other.needs.iter().for_each(|(library, needed)| self.add_need(library, needed));
        other.search_paths.iter().for_each(|it| add(&mut self.search_paths, it.clone()));
        self.is_linked |= other.is_linked;
        self.has_host_code |= other.has_host_code;
        self.unread.extend(&other.unread);
    }
}

fn add<T: Ord>(set: &mut BTreeSet<T>, item: T) {
    if set.len() < MOST {
        set.insert(item);
    }
}
