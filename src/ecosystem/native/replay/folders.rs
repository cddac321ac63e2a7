//! What the folders of projects say: which are subprojects, what to call each, and the roots.

use std::collections::BTreeMap;

use super::project::Project;
use crate::ecosystem::native::readers::Configure;
use crate::extract::Standing;
use crate::model::{Root, RootKind, Roots, Scope};

/// `path` with forward slashes, and with `.` and `..` resolved where it can be.
pub fn normalised(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// The end of the build folder that a command names, as far as it is spelt out.
pub fn build_folder(command: &Configure) -> Option<String> {
    let folder = normalised(command.build_folder.as_deref()?);
    let is_literal = |part: &&str| !part.contains(['$', '%', '~']) && *part != "..";
    let mut parts: Vec<&str> = folder.rsplit('/').take_while(is_literal).collect();
    parts.reverse();
    Some(parts.join("/")).filter(|folder| !folder.is_empty())
}

pub fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Whether `written` is the folder that was asked for, or lies inside it.
pub fn leads_to(asked: &str, written: &str) -> bool {
    format!("/{written}/").contains(&format!("/{asked}/"))
}

/// The part of `path` below `folder`.
pub fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

/// The scope of each project, under a name that is the same in the next run.
pub fn scopes(projects: &[Project], machine: &Scope) -> Vec<(Scope, Standing)> {
    let subprojects: Vec<Option<String>> =
        projects.iter().map(|project| subproject_name(project, projects)).collect();
    let top_level = projects.iter().zip(&subprojects).filter(|(_, name)| name.is_none());
    let folders: Vec<String> = top_level.map(|(project, _)| portable_folder(project)).collect();
    let mut places = vec![(machine.clone(), Standing::Found); projects.len()];
    let mut order: Vec<usize> = (0..projects.len()).collect();
    order.sort_by_key(|index| projects[*index].first);
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    for index in order {
        let (name, standing) = match &subprojects[index] {
            Some(name) => (name.clone(), Standing::Auxiliary),
            None if folders.len() == 1 => continue,
            None => (distinct_end(&portable_folder(&projects[index]), &folders), Standing::Found),
        };
        let used = uses.entry(name.clone()).or_default();
        *used += 1;
        let name = if *used == 1 { name } else { format!("{name} #{used}") };
        places[index] = (machine.child(&name), standing);
    }
    places
}

/// Its label, or its folder within the outermost build folder that holds it.
fn subproject_name(project: &Project, all: &[Project]) -> Option<String> {
    if project.subproject.is_some() {
        return project.subproject.clone();
    }
    let folder = project.written_folder.as_deref()?;
    let below = all.iter().filter_map(|outer| inside(folder, outer.written_folder.as_deref()?));
    below.max_by_key(|path| path.len()).map(str::to_owned)
}

fn portable_folder(project: &Project) -> String {
    let folder = project.written_folder.as_ref().or(project.asked_folder.as_ref());
    Roots::default().portable(folder.map_or("cmake", String::as_str))
}

/// The shortest end of `folder` that no other folder has.
fn distinct_end(folder: &str, all: &[String]) -> String {
    let ends = folder.rmatch_indices('/').map(|(at, _)| &folder[at + 1..]);
    let mut distinct =
        ends.filter(|end| all.iter().all(|other| other == folder || !ends_with(other, end)));
    distinct.next().unwrap_or(folder).to_owned()
}

/// The folders of a project that are no drift when they move.
pub fn roots(project: &Project, standing: Standing) -> Vec<Root> {
    let build = project
        .written_folder
        .as_deref()
        .or(project.asked_folder.as_deref())
        .filter(|folder| is_absolute(folder));
    let source = source_folder(project, build);
    // A super-project keeps its sources and its build trees in one checkout.
    let checkout =
        source.as_deref().zip(build).and_then(|(source, build)| common_folder(source, build));
    let mut roots = vec![(RootKind::Source, checkout)];
    if standing != Standing::Auxiliary || project.subproject.is_some() {
        roots.extend([(RootKind::Source, source.as_deref()), (RootKind::Build, build)]);
    }
    roots
        .into_iter()
        .filter_map(|(kind, path)| Some(Root { kind, path: path?.to_owned() }))
        .collect()
}

fn source_folder(project: &Project, build: Option<&str>) -> Option<String> {
    let source =
        project.source_folder.as_deref().filter(|source| !source.contains(['$', '%', '~']));
    if let Some(source) = source.map(normalised).filter(|source| is_absolute(source)) {
        return Some(source);
    }
    let build = build?;
    let working_folder = match (source, &project.asked_folder) {
        (Some(source), _) if source.starts_with("..") => build,
        (_, Some(asked)) if !is_absolute(asked) => build.strip_suffix(asked.as_str())?,
        // With no word on it, as under a preset, the build tree is taken to lie in the source's.
        _ => {
            return ["/out/build", "/build", "/_build"]
                .iter()
                .find_map(|name| Some(build.rsplit_once(name)?.0.to_owned()));
        }
    };
    Some(normalised(&format!("{working_folder}/{}", source.unwrap_or("."))))
}

/// The deepest folder that holds both, unless it is as wide as `/home/user`.
fn common_folder<'a>(one: &'a str, other: &str) -> Option<&'a str> {
    let mut parents = one.rmatch_indices('/').map(|(at, _)| &one[..at]);
    let is_nested = one == other || inside(other, one).is_some();
    parents
        .find(|parent| inside(other, parent).is_some())
        .filter(|parent| !is_nested && parent.matches('/').count() >= 3)
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}
