//! The lines of a shell script that bring a command's own files into an empty folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use crate::text::shell::quoted;
use crate::text::{base_name, pattern, tidy_string};

/// More than this is fetched, and not quoted.
const MOST_QUOTED: usize = 12_000;
const MOST_ENTRIES: usize = 2_000;
const END: &str = "END_OF_FILE";

/// `is_self_contained` where the command needs no more than the files that it leads to by name.
/// What lies at `output` is a result, and may be private.
pub fn fetch_sources(
    folder: &Path,
    command: &str,
    output: Option<&Path>,
    is_self_contained: bool,
) -> Vec<String> {
    let is_source = pattern!(concat!(
        r"\.(?:pyx?|sh|c|cc|cpp|cxx|h|hpp|cu|hip|[fF]9?0?|cmake|rst)$",
        r"|(?:^|/)(?:CMakeLists\.txt|Makefile|meson\.build|pyproject\.toml|setup\.cfg|pytest\.ini)$",
    ));
    let mut files = files(folder);
    if let Some(output) = output.and_then(|path| path.canonicalize().ok()) {
        files.retain(|name, _| {
            !folder.join(name).canonicalize().is_ok_and(|it| it.starts_with(&output))
        });
    }
    let mut chosen = Vec::from_iter(
        files.iter().filter(|(name, _)| !is_self_contained && is_source.is_match(name)),
    );
    // Then each file that the command names, or that a chosen file does.
    while let Some(named) = files.iter().find(|file| {
        let texts = chosen.iter().filter_map(|(_, text)| text.as_deref());
        !chosen.contains(file) && texts.chain([command]).any(|text| names(text, file.0))
    }) && size(&chosen) <= MOST_QUOTED
    {
        chosen.push(named);
    }
    if size(&chosen) <= MOST_QUOTED {
        return chosen
            .into_iter()
            .flat_map(|(name, text)| written(name, text.as_deref().unwrap_or_default()))
            .collect();
    }
    let missing = "# First copy the project's source into this folder.".to_owned();
    vec![cloned(folder).or_else(|| released(folder)).unwrap_or(missing)]
}

/// Each file's text, where it is short text. Hidden files may hold credentials, and are never quoted.
fn files(folder: &Path) -> BTreeMap<String, Option<String>> {
    let is_own = |entry: &walkdir::DirEntry| {
        let is_made = ["pyvenv.cfg", "conda-meta", "CMakeCache.txt"]
            .iter()
            .any(|it| entry.path().join(it).exists());
        entry.depth() == 0
            || !(is_made
                || pattern!(r"^\.|^(?:__pycache__|build)$")
                    .is_match(&entry.file_name().to_string_lossy()))
    };
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_own)
        .take(MOST_ENTRIES);
    let file = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
        let is_short = entry.metadata().ok().filter(|it| it.is_file())?.len() <= MOST_QUOTED as u64;
        let text = is_short.then(|| std::fs::read_to_string(entry.path()).ok()).flatten();
        Some((name, text.filter(|text| !text.contains(END))))
    };
    entries.flatten().filter_map(file).collect()
}

fn size(files: &[(&String, &Option<String>)]) -> usize {
    files
        .iter()
        .map(|(name, text)| 2 * name.len() + text.as_ref().map_or(MOST_QUOTED, String::len))
        .sum()
}

/// By its own name, or as a module or a part of one.
fn names(text: &str, file: &str) -> bool {
    let module = file.strip_suffix(".py").and_then(|it| it.split('/').next());
    let imports = pattern!(r"(?:import|from|-m) +(\w+)").captures_iter(text);
    let mut words = pattern!(r"[\w.+-]+").find_iter(text).map(|it| it.as_str());
    words.any(|word| word == base_name(file) && word.contains('.'))
        || imports.into_iter().any(|it| Some(&it[1]) == module)
}

fn written(name: &str, text: &str) -> Vec<String> {
    let folder = name.rsplit_once('/').map(|(folder, _)| format!("mkdir -p ./{}", quoted(folder)));
    let opening = format!("cat > {} << '{END}'", quoted(name));
    let lines = text.lines().map(tidy_string);
    let mode = text.starts_with("#!").then(|| format!("chmod +x ./{}", quoted(name)));
    folder.into_iter().chain([opening]).chain(lines).chain([END.to_owned()]).chain(mode).collect()
}

fn cloned(folder: &Path) -> Option<String> {
    let git = |arguments: &[&str]| {
        let output = Command::new("git")
            .arg("-C")
            .arg(folder)
            .args(arguments)
            .stdin(Stdio::null())
            .output()
            .ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let remote = git(&["remote", "get-url", "origin"])?;
    let remote = pattern!("^(https?://)[^/]*@").replace(&remote, "$1");
    let within = git(&["rev-parse", "--show-prefix"]).filter(|it| !it.is_empty());
    let within = within.map(|it| format!(" && cd ./{}", quoted(&it))).unwrap_or_default();
    Some(format!(
        "git clone {} . && git checkout {}{within}",
        quoted(&tidy_string(&remote)),
        git(&["rev-parse", "HEAD"])?
    ))
}

/// An unpacked source distribution says which it is.
fn released(folder: &Path) -> Option<String> {
    let metadata = std::fs::read_to_string(folder.join("PKG-INFO")).ok()?;
    let header = |name| {
        metadata.lines().find_map(|line| line.strip_prefix(name)).map(|it| quoted(it.trim()))
    };
    let (name, version) = (header("Name:")?, header("Version:")?);
    Some(format!(
        "python3 -m pip download --no-deps --no-binary {name} {name}=={version} && tar xf ./*.tar.gz --strip-components 1"
    ))
}
