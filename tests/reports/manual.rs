//! The manual's links and quotations are true.

use std::path::{Path, PathBuf};

use crate::support::fixture;

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(fixture("..").join(path)).unwrap()
}

/// The README comes first.
pub fn pages() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(fixture("../docs")).unwrap();
    let paths = entries.map(|entry| Path::new("docs").join(entry.unwrap().file_name()));
    let pages = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    [PathBuf::from("README.md")].into_iter().chain(pages).collect()
}

pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// As GitHub makes it of a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading_and_the_readme_lists_every_page() {
    for page in &pages()[1..] {
        assert!(read("README.md").contains(&format!("]({})", page.display())), "{page:?}");
    }
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(fixture("..").join(&file).exists(), "{page:?}: {link}");
            let is_it = |line: &str| line.starts_with('#') && anchor(line) == wanted;
            assert!(wanted.is_empty() || read(file).lines().any(is_it), "{page:?}: {link}");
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
