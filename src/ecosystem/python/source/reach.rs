//! Follows a failure through a project's modules, to the other modules that they use.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;

use super::project::{File, Project};
use super::{Definition, Form};
use crate::text::pattern;

const MOST_FILES: usize = 400;
/// How many calls are followed from the code that failed.
const MOST_CALLS: usize = 3;
/// Calls are followed by name, and a name that more definitions have says too little.
const MOST_NAMESAKES: usize = 4;

/// Where a failure shows in the project.
pub enum Start {
    /// A frame of a traceback. The first is the innermost.
    Line {
        file: usize,
        line: usize,
    },
    Test {
        file: usize,
        name: String,
    },
    /// Somewhere in a file.
    File {
        file: usize,
    },
}

/// The nearest sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    /// The project's innermost line uses it.
    OnLine,
    /// A function that failed uses it, or one that such a function calls.
    Called,
    Imported,
}

/// The use of a module that is not the project's.
pub struct Use {
    pub nearness: Nearness,
    /// With the member that is imported: `quill.parts.Nib`.
    pub module: String,
    /// `tests/test_pen.py:12`.
    pub place: String,
}

type Lines = (usize, RangeInclusive<usize>);

impl Project {
    /// The nearest first.
    pub fn reach(&self, starts: &[Start]) -> Vec<Use> {
        let files = self.imported(starts);
        let mut uses = Vec::new();
        if let Some(Start::Line { file, line }) = starts.first() {
            uses.extend(self.uses((*file, *line..=*line), Nearness::OnLine));
        }
        for lines in self.called(starts, &files) {
            uses.extend(self.uses(lines, Nearness::Called));
        }
        for file in files.into_iter().map(|id| &self.files[id]) {
            let imports = file.outline().imports.iter().filter(|it| self.is_foreign(&it.path));
            uses.extend(imports.map(|it| Use::new(Nearness::Imported, &it.path, file, it.line)));
        }
        uses
    }

    /// Where to start when the log does not say which tests failed.
    pub fn test_files(&self) -> Vec<Start> {
        let is_test = |file: &usize| {
            pattern!(r"(?:^|/)test_[^/]*$|_test\.py$").is_match(&self.files[*file].name)
        };
        (0..self.files.len()).filter(is_test).map(|file| Start::File { file }).collect()
    }

    pub fn has(&self, start: &Start) -> bool {
        self.enclosing(start).is_some()
    }

    /// The files that the failure started in, their `conftest.py`s, and all that those import.
    fn imported(&self, starts: &[Start]) -> Vec<usize> {
        let mut files = Vec::new();
        let mut pending: VecDeque<usize> = starts.iter().map(Start::file).collect();
        for (id, file) in self.files.iter().enumerate() {
            let folder = file.name.strip_suffix("conftest.py");
            let serves =
                |it: &Start| folder.is_some_and(|f| self.files[it.file()].name.starts_with(f));
            if starts.iter().any(serves) {
                pending.push_back(id);
            }
        }
        while files.len() < MOST_FILES
            && let Some(id) = pending.pop_front()
        {
            if !files.contains(&id) {
                files.push(id);
                let file = &self.files[id];
                for import in &file.outline().imports {
                    pending.extend(self.along(&file.absolute(&import.path)));
                }
            }
        }
        files
    }

    /// The project's files that importing a dotted name runs.
    fn along(&self, dotted: &str) -> Vec<usize> {
        let ends = dotted.match_indices('.').map(|(end, _)| end).chain([dotted.len()]);
        ends.filter_map(|end| self.of_module(&dotted[..end])).collect()
    }

    fn is_foreign(&self, import: &str) -> bool {
        !import.starts_with('.') && self.along(import).is_empty()
    }

    /// The definitions that failed, and those that they name in turn.
    fn called(&self, starts: &[Start], files: &[usize]) -> Vec<Lines> {
        let mut by_name: BTreeMap<&str, Vec<Lines>> = BTreeMap::new();
        for id in files {
            for definition in &self.files[*id].outline().definitions {
                let name = match (definition.name.as_str(), &definition.class) {
                    ("__init__", Some(class)) => class,
                    _ => &definition.name,
                };
                by_name.entry(name).or_default().push((*id, own_lines(definition)));
            }
        }
        let mut called: Vec<Lines> = starts.iter().filter_map(|it| self.enclosing(it)).collect();
        let (mut followed, mut next) = (BTreeSet::new(), 0);
        for _ in 0..MOST_CALLS {
            let words = called[next..].iter().flat_map(|lines| self.words(lines.clone()));
            let fresh = words.filter(|(_, word)| followed.insert(*word));
            let named = fresh.filter_map(|(_, word)| by_name.get(word));
            let found: Vec<Lines> =
                named.filter(|all| all.len() <= MOST_NAMESAKES).flatten().cloned().collect();
            next = called.len();
            called.extend(found);
        }
        called
    }

    fn enclosing(&self, start: &Start) -> Option<Lines> {
        let mut definitions = self.files[start.file()].outline().definitions.iter();
        let is_function = |it: &Definition| matches!(it.form, Form::Function(_));
        let lines = match start {
            Start::File { .. } => return None,
            Start::Test { name, .. } => own_lines(definitions.find(|it| it.name == *name)?),
            Start::Line { line, .. } => definitions
                .find(|it| is_function(it) && it.lines.contains(line))
                .map_or(*line..=*line, own_lines),
        };
        Some((start.file(), lines))
    }

    fn uses(&self, lines: Lines, nearness: Nearness) -> Vec<Use> {
        let file = &self.files[lines.0];
        let used = |(line, word): (usize, &str)| {
            let import = file.outline().imports.iter().find(|import| import.bound == word)?;
            self.is_foreign(&import.path).then(|| Use::new(nearness, &import.path, file, line))
        };
        self.words(lines).filter_map(used).collect()
    }

    fn words(&self, (file, lines): Lines) -> impl Iterator<Item = (usize, &str)> {
        let numbered = (1..).zip(self.files[file].text().lines());
        let chosen = numbered.take(*lines.end()).skip(lines.start().saturating_sub(1));
        chosen.flat_map(|(number, line)| {
            let code = line.split('#').next().unwrap_or_default();
            pattern!("[A-Za-z_][A-Za-z0-9_]*").find_iter(code).map(move |it| (number, it.as_str()))
        })
    }
}

impl Start {
    fn file(&self) -> usize {
        let (Start::Line { file, .. } | Start::Test { file, .. } | Start::File { file }) = self;
        *file
    }
}

impl Use {
    fn new(nearness: Nearness, module: &str, file: &File, line: usize) -> Use {
        Use { nearness, module: module.to_owned(), place: format!("{}:{line}", file.name) }
    }
}

/// To name a class is not to call all of its methods.
fn own_lines(definition: &Definition) -> RangeInclusive<usize> {
    match definition.form {
        Form::Class { heading_ends } => *definition.lines.start()..=heading_ends,
        _ => definition.lines.clone(),
    }
}
