//! The README's commands print what it shows, and the manual's links and quotations are true.

use std::path::{Path, PathBuf};

use crate::support::{Scratch, fixture};

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(fixture("..").join(path)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// Whether `printed` is `shown`, in which a line with only `…` stands for any number of lines.
fn agrees(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == "…" => {
            (0..=printed.len()).any(|skipped| agrees(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && agrees(rest, &printed[1..]),
    }
}

#[test]
fn the_readmes_commands_print_what_it_shows() {
    let scratch = Scratch::new();
    for log in ["fixtures/rocm-docs/old.log", "fixtures/rocm-docs/new.log"] {
        scratch.write(log, read(log));
    }
    let readme = read("README.md");
    let sessions = blocks(&readme, "console");
    let commands: Vec<&str> = sessions.iter().flat_map(|block| block[2..].split("\n$ ")).collect();
    assert!(commands.len() >= 4, "{commands:?}");
    for command in commands {
        let lines: Vec<&str> = command.lines().collect();
        let arguments = ["builddrift ", "cargo run --release -- "]
            .iter()
            .find_map(|start| lines[0].strip_prefix(start))
            .unwrap();
        let run = scratch.run(shlex::split(arguments).unwrap());
        let printed = run.stderr + &run.stdout;
        assert!(
            run.code < 2 && agrees(&lines[1..], &printed.lines().collect::<Vec<_>>()),
            "{}\n{printed}",
            lines[0]
        );
    }
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    let entries = std::fs::read_dir(fixture("../docs"))
        .unwrap()
        .map(|entry| Path::new("docs").join(entry.unwrap().file_name()));
    let pages: Vec<PathBuf> =
        entries.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect();
    for page in &pages {
        assert!(
            read("README.md").contains(&format!("](docs/{})", page.file_name().unwrap().display())),
            "{page:?}"
        );
    }
    for page in pages.iter().chain([&PathBuf::from("README.md")]) {
        let text = read(page);
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                link.contains("://")
                    || fixture("..").join(page).parent().unwrap().join(link).exists(),
                "{page:?}: {link}"
            );
        }
    }
}

#[test]
fn the_architecture_quotes_real_code() {
    let source = read("src/ecosystem/python/readers/pytest.rs")
        + &read("src/ecosystem/python/readers/mod.rs")
        + &read("src/ecosystem/cargo/mod.rs");
    let guide = read("docs/architecture.md");
    let quotations = blocks(&guide, "rust");
    assert!(
        !quotations.is_empty() && quotations.iter().all(|quotation| source.contains(quotation))
    );
}
