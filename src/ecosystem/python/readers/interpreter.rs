//! The version of Python that a command, a path or a name gives away.

use crate::text::{pattern, shell::Invocation};

/// Of `python3.12`, `/usr/bin/pip3.12` or `py -3.12`.
pub fn python_of(command: &Invocation) -> Option<String> {
    match command.program().as_ref() {
        "py" => python_named(command.arguments().first()?),
        _ => python_named(command.words.first()?),
    }
}

/// Of a program, or of what `--python` takes.
pub fn python_named(program: &str) -> Option<String> {
    let name =
        pattern!(r"(?:^-?|(?:^|[/\\])(?:python|pip|pypy))([23]\.[0-9]+)(?:t|\.exe|\.[0-9]+)?$");
    name.captures(program).map(|found| found[1].to_owned()).or_else(|| python_in_path(program))
}

/// Of a path through a folder that Python or its installer names, and not a person.
pub fn python_in_path(path: &str) -> Option<String> {
    let folders = pattern!(concat!(
        r"(?i-u)/(?:lib(?:64)?/(?:python|pypy)|hostedtoolcache/(?:windows/)?python/|pyenv/versions/",
        r"|\.pyenv/versions/|cpython-)([23])\.([0-9]+)(?:t?/|\.[0-9]+[/-])",
        // Windows' installer and manylinux
        r"|(?:(?:^[a-z]:|/python|/program files)/python|/opt/python/cp)([23])([0-9]{1,2})[/-]",
        // Poetry
        r"|-[a-z0-9_-]{8}-py([23])\.([0-9]+)(?:/|$)"
    ));
    let path = path.replace('\\', "/");
    let (_, [major, minor]) = folders.captures_iter(&path).last()?.extract();
    Some(format!("{major}.{minor}"))
}

/// Of Docker's official image, such as `python:3.12-slim`.
pub fn python_of_image(image: &str) -> Option<String> {
    Some(pattern!(r"(?:^|/)python:([23]\.[0-9]+)").captures(image)?[1].to_owned())
}

/// `3.11`, of a wheel that fits no other version. One for the stable ABI fits many.
pub fn python_of_wheel(text: &str) -> Option<String> {
    let tags =
        pattern!(r"-cp([23])([0-9]{1,2})-cp[23][0-9]{1,2}[dmut]*-[^ ]*\.whl").captures(text)?;
    Some(format!("{}.{}", &tags[1], &tags[2]))
}
