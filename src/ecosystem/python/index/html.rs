//! A project's page in HTML (PEP 503): one link a file.

use regex::Captures;
use url::Url;

use super::File;
use crate::text::{pattern, tidy_string};

pub fn files(page: &str, page_url: &Url) -> Vec<File> {
    // Some indexes leave the `>` of `data-requires-python=">=3.9"` unescaped.
    let tags =
        pattern!(r#"(?is)<!--.*?-->|<(a|base)[ \t\r\n]((?:"[^"]*"|'[^']*'|[^<>"'])*)>([^<]*)"#);
    let (mut base, mut files) = (page_url.clone(), Vec::new());
    for tag in tags.captures_iter(page) {
        let (Some(name), Some(attributes)) = (tag.get(1), tag.get(2)) else { continue };
        let attributes = attributes.as_str();
        let Some(link) = attribute(attributes, "href") else { continue };
        if name.as_str().eq_ignore_ascii_case("base") {
            base = page_url.join(&link).unwrap_or(base);
        } else if let Some(mut file) = File::new(&unescaped(&tag[3]), &link, &base) {
            let data = |name| attribute(attributes, name).map(|text| tidy_string(&text));
            file.requires_python = data("data-requires-python");
            file.yanked = data("data-yanked");
            // Not in the standard, but some indexes give it and uv reads it.
            file.uploaded = data("data-upload-time").and_then(|time| time.parse().ok());
            files.push(file);
        }
    }
    files
}

/// An attribute with no value gives the empty string.
fn attribute(attributes: &str, name: &str) -> Option<String> {
    let found = pattern!(r#"([A-Za-z0-9-]+)(?: *= *(?:"([^"]*)"|'([^']*)'|([^ \t\r\n]*)))?"#)
        .captures_iter(attributes)
        .find(|found| found[1].eq_ignore_ascii_case(name))?;
    let value = found.iter().skip(2).flatten().next();
    Some(unescaped(value.map_or("", |value| value.as_str())))
}

fn unescaped(text: &str) -> String {
    let entities = pattern!("&(#?[0-9A-Za-z]{1,8});");
    let replace = |entity: &Captures| character(&entity[1]).map_or(entity[0].into(), String::from);
    entities.replace_all(text, replace).into_owned()
}

fn character(entity: &str) -> Option<char> {
    let Some(number) = entity.strip_prefix('#') else {
        let named = [("lt", '<'), ("gt", '>'), ("amp", '&'), ("quot", '"'), ("apos", '\'')];
        return named.into_iter().find(|(name, _)| *name == entity).map(|(_, character)| character);
    };
    let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |hex| (hex, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_give_files() {
        let page = r#"<!-- <a href="old-0.1.zip">old-0.1.zip</a> -->
            <A HREF="../../f/kiln-1.0.zip?a=1&amp;b=2#sha256=ab12" data-requires-python=">=3.8,&lt;4">
              kiln-1.0.zip</A>
            <base href='https://user:secret@files.example/f/'>
            <a data-yanked href=kiln-1.1.zip>kiln-1.1.zip</a>
            <a href="kiln-1.2.zip" data-yanked="it&#x27;s broken">kiln-1.2.zip</a>
            <a href="file:///kiln-1.3.zip">kiln-1.3.zip</a>"#;
        let files = files(page, &Url::parse("https://index.example/simple/kiln/").unwrap());
        let found: Vec<_> =
            files.iter().map(|file| (file.url.as_str(), file.yanked.as_deref())).collect();
        let expected = [
            ("https://index.example/f/kiln-1.0.zip?a=1&b=2", None),
            ("https://files.example/f/kiln-1.1.zip", Some("")),
            ("https://files.example/f/kiln-1.2.zip", Some("it's broken")),
        ];
        assert_eq!(found, expected);
        assert_eq!(files[0].name, "kiln-1.0.zip");
        assert_eq!(files[0].hashes["sha256"], "ab12");
        assert_eq!(files[0].requires_python.as_deref(), Some(">=3.8,<4"));
    }
}
