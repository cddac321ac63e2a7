//! Where a constraint goes: into the package's own entry, or else into the one list that is plainly for it.

use super::list::{List, Role, name_of};
use super::{Requirements, reached};
use crate::bisect::{Bound, Constraint, Edit, Placement};
use crate::ecosystem::python::rebuild::{backends, environment::Declared};

const LOCKS: [(&str, &str); 3] =
    [("uv.lock", "uv lock"), ("poetry.lock", "poetry lock"), ("pdm.lock", "pdm lock")];

impl Requirements {
    /// `declared` is what the packages of the old and the new environment require.
    pub fn place(
        &self,
        constraint: &Constraint,
        declared: &[Declared; 2],
        placement: &mut Placement,
    ) {
        let lists = self.lists(placement);
        let edited = match self.list_for(constraint, &lists.all, declared) {
            Some(list) => edit(list, constraint),
            None => Err(self.elsewhere(constraint, lists.has_project)),
        };
        match edited {
            Ok(edit) => {
                let locks = LOCKS.iter().filter(|(lock, _)| {
                    edit.path.ends_with("pyproject.toml") && self.folder.join(lock).is_file()
                });
                placement.afterwards = locks.map(|(_, command)| command.to_string()).collect();
                placement.keep(edit);
            }
            Err(place) => placement.declined.push((constraint.clone(), place)),
        }
    }

    fn list_for<'a>(
        &self,
        constraint: &Constraint,
        all: &'a [List],
        declared: &[Declared; 2],
    ) -> Option<&'a List> {
        if constraint.is_for_builds {
            return all.iter().find(|it| it.role == Role::Build);
        }
        let name = &constraint.name;
        let named = self
            .install
            .iter()
            .flat_map(|it| &it.named)
            .filter(|it| name_of(it).as_ref() == Some(name));
        let mut named =
            named.filter_map(|it| it.find(['<', '>', '=', '~', '!']).map(|at| &it[at..]));
        if named.any(|range| constraint.kind.rules.excludes(range, &constraint.works)) {
            return None;
        }
        // A constraints file installs nothing.
        let can_hold = |it: &&List| {
            it.role != Role::Build
                && (it.role, &constraint.bound) != (Role::Constraints, &Bound::Any)
        };
        let mut lists: Vec<&List> = all.iter().filter(can_hold).collect();
        lists.sort_by_key(|it| it.role);
        let (unread, read): (Vec<&List>, Vec<&List>) =
            lists.into_iter().partition(|it| it.role == Role::Unread);
        let excluding = Vec::from_iter(read.iter().copied().filter(|it| it.excludes(constraint)));
        match (&excluding[..], read.iter().copied().find(|it| it.has(name))) {
            (&[only], _) | ([], Some(only)) => return Some(only),
            ([], None) => {}
            _ => return None,
        }
        // A tool of the tests is no dependency of the project's users.
        let is_for_it = |list: &&&List| {
            let names = || list.entries.iter().filter_map(|it| name_of(&it.text));
            list.role != Role::Runtime
                || declared.iter().any(|it| reached(names(), it).contains(name))
        };
        match Vec::from_iter(unread.iter().filter(|it| it.has(name)))[..] {
            [only] => Some(only),
            [] => read.iter().find(is_for_it).copied(),
            _ => None,
        }
    }

    fn elsewhere(&self, constraint: &Constraint, has_project: bool) -> String {
        let text =
            |name: &&str| std::fs::read_to_string(self.folder.join(name)).unwrap_or_default();
        let declares = |name: &&str| {
            ["install_requires", "tool.poetry.dep", "tool.flit.metadata"]
                .iter()
                .any(|it| text(name).contains(it))
        };
        let file = ["setup.cfg", "setup.py", "pyproject.toml"].into_iter().find(declares);
        let mut named = self.install.iter().flat_map(|it| &it.named);
        match file {
            _ if constraint.is_for_builds => backends::PLACE.to_owned(),
            Some(file)
                if has_project
                    && !named.any(|it| name_of(it).as_ref() == Some(&constraint.name)) =>
            {
                format!(
                    "to the requirements in {}, or to the build's install command",
                    self.folder.join(file).display()
                )
            }
            _ => "to the build's install command".to_owned(),
        }
    }
}

fn edit(list: &List, constraint: &Constraint) -> Result<Edit, String> {
    let name = list.file.path.display();
    if list.is_generated() {
        return Err(format!("to the file that {name} is compiled from, and compile it again"));
    }
    list.with(constraint).ok_or_else(|| format!("to {name}"))
}
