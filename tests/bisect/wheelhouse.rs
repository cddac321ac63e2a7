//! Small packages of our own on a loopback index, for the real uv and pip to install.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::process::Command;

use serde_json::json;
use zip::write::SimpleFileOptions;

use crate::index::MockIndex;
use crate::support::{self, Run, Scratch};

/// `kiln 2.0 2024-03-05`, what it requires, and the text of its one module.
pub type Release = (&'static str, &'static [&'static str], &'static str);

pub struct Wheelhouse {
    index: MockIndex,
    pub project: Scratch,
    /// For the installers' caches, so that the project's folder holds only its own files.
    aside: Scratch,
}

impl Wheelhouse {
    pub fn new(releases: &[Release]) -> Self {
        let (mut files, mut pages) = (BTreeMap::new(), BTreeMap::<&str, Vec<_>>::new());
        for (release, requires, code) in releases {
            let [name, version, day] = Vec::from_iter(release.split(' '))[..] else { panic!() };
            let file = format!("{name}-{version}-py3-none-any.whl");
            pages.entry(name).or_default().push(json!({
                "filename": file, "url": format!("/files/{file}"), "hashes": {},
                "upload-time": format!("{day}T10:00:00Z"),
            }));
            let requires = requires.iter().map(|it| format!("Requires-Dist: {it}\n"));
            let metadata = format!(
                "Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{}",
                String::from_iter(requires)
            );
            files.insert(format!("/files/{file}"), wheel(name, version, &metadata, code));
            files.insert(format!("/files/{file}.metadata"), metadata.into_bytes());
        }
        let index = MockIndex::of_bytes(move |path| match (pages.get(path), files.get(path)) {
            (Some(page), _) => {
                let page = json!({ "meta": { "api-version": "1.0" }, "name": path, "files": page });
                (200, "application/vnd.pypi.simple.v1+json", page.to_string().into_bytes())
            }
            (_, Some(file)) => (200, "application/octet-stream", file.clone()),
            _ => (404, "text/plain", Vec::new()),
        });
        Wheelhouse { index, project: Scratch::new(), aside: Scratch::new() }
    }

    /// Points a command, and any installer that it starts, at this index alone.
    pub fn set_up<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("PIP_INDEX_URL", self.index.url()).env("UV_DEFAULT_INDEX", self.index.url());
        command.env("PIP_CONFIG_FILE", "/dev/null").env("PIP_DISABLE_PIP_VERSION_CHECK", "1");
        // uv's environments get `venv`'s own pip and setuptools, which this index lacks.
        command.env("UV_FIND_LINKS", bundled_wheels());
        for name in ["UV_CACHE_DIR", "PIP_CACHE_DIR", "BUILDDRIFT_CACHE_DIR"] {
            command.env(name, self.aside.path(name));
        }
        command
    }

    /// Runs `bisect` in the project's folder.
    pub fn bisect(&self, options: &str, command: &[&str]) -> Run {
        let mut bisect = self.project.command();
        support::finish(
            self.set_up(&mut bisect).arg("bisect").args(options.split(' ')).arg("--").args(command),
        )
    }

    pub fn shell(&self, folder: &Scratch, script: &str) -> Run {
        support::finish(
            self.set_up(&mut Command::new("sh")).args(["-ec", script]).current_dir(folder.path("")),
        )
    }

    /// Saves the log of an install with uv on that day, and of a command after it.
    pub fn record(&self, log: &str, day: &str, install: &str, command: &str) {
        let steps = [format!("uv pip install {install}"), command.to_owned()];
        let steps = steps.map(|step| {
            format!("echo {}; {step}", shlex::try_quote(&format!("$ {step}")).unwrap())
        });
        let venv = self.aside.path("venv");
        let script = format!(
            "exec 2>&1; uv venv -q --clear {0}; . {0}/bin/activate; export UV_EXCLUDE_NEWER={day} PYTHONDONTWRITEBYTECODE=1; unset UV_FIND_LINKS\n{1}",
            venv.display(),
            steps.join("\n")
        );
        let run = self.shell(&self.project, &script);
        let ending = format!("\nThe command \"{command}\" exited with {}.\n", run.code);
        self.project.write(log, run.stdout + &ending);
    }
}

fn bundled_wheels() -> String {
    let ask = "import ensurepip, sysconfig; print(sysconfig.get_config_var('WHEEL_PKG_DIR') or ensurepip.__path__[0] + '/_bundled')";
    support::finish(Command::new("python3").args(["-c", ask])).stdout.trim().to_owned()
}

fn wheel(name: &str, version: &str, metadata: &str, code: &str) -> Vec<u8> {
    let mut wheel = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let info = format!("{name}-{version}.dist-info");
    let mut files = vec![
        (format!("{name}.py"), code.to_owned()),
        (format!("{info}/METADATA"), metadata.to_owned()),
        (
            format!("{info}/WHEEL"),
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n".to_owned(),
        ),
        (format!("{info}/RECORD"), String::new()),
    ];
    files[3].1 = files.iter().map(|(path, _)| format!("{path},,\n")).collect();
    for (path, text) in files {
        wheel.start_file(path, SimpleFileOptions::default()).unwrap();
        wheel.write_all(text.as_bytes()).unwrap();
    }
    wheel.finish().unwrap().into_inner()
}
