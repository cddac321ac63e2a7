//! The only thing from an input that ever reaches an installer.

use pep440_rs::Version;

use crate::text::pattern;

/// A plain name and a PEP 440 version, which no installer can take for an option, path or URL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pin {
    name: String,
    version: Version,
}

impl Pin {
    pub fn new(name: &str, version: &str) -> Option<Pin> {
        let pin = Pin { name: name.to_owned(), version: version.parse().ok()? };
        // `a==1+b.zip` is a valid pin, and also the name of a file that pip would install.
        let archive = pattern!(r"\.(whl|zip|tar|t?[gxl]z|t?bz2?|lzma|zst)$");
        (is_plain_name(name) && !archive.is_match(&pin.to_string())).then_some(pin)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn version(&self) -> &Version {
        &self.version
    }

    /// As in PEP 440, `==2.3.0` is met by `2.3.0+cpu`.
    pub fn is_met_by(&self, installed: &Version) -> bool {
        *installed == self.version || installed.clone().without_local() == self.version
    }
}

/// Whether this is a name as PEP 503 normalises it.
pub fn is_plain_name(name: &str) -> bool {
    pattern!("^[a-z0-9]+(-[a-z0-9]+)*$").is_match(name)
}

impl std::fmt::Display for Pin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}=={}", self.name, self.version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_and_a_version_make_a_pin() {
        assert_eq!(
            Pin::new("kiln-io", "1!2.0rc1+cpu").unwrap().to_string(),
            "kiln-io==1!2.0rc1+cpu"
        );
        for (name, version) in [
            ("--index-url", "1.0"),
            ("../kiln", "1.0"),
            ("kiln\n", "1.0"),
            ("kiln[extra]", "1.0"),
            ("", "1.0"),
            ("kiln", "1.0 --pre"),
            ("kiln", "1.*"),
            ("kiln", "https://files.example/kiln.whl"),
            ("kiln", "1.0+a.tar.gz"),
        ] {
            assert_eq!(Pin::new(name, version), None, "{name} {version}");
        }
    }
}
