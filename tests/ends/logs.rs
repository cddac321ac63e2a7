//! Pieces of logs.

pub const PASSED: &str = "+ pytest\n=== 3 passed in 0.1s ===\n";
pub const FAILED: &str =
    "+ pytest\nE   AttributeError: module 'six' has no attribute 'x'\n=== 1 failed in 0.1s ===\n";
pub const CANCELLED: &str = "##[error]The operation was canceled.\n";
pub const SATISFIED: &str =
    "Requirement already satisfied: six in ./.venv/lib/python3.11/site-packages (1.16.0)\n";

pub const UV: &str = "+ uv sync
Using CPython 3.12.1
Creating virtual environment at: .venv
Resolved 3 packages in 1ms
Installed 2 packages in 1ms
 + idna==3.7
 + six==1.16.0
";

pub const MAMBA: &str = "+ micromamba create -y -n e zlib
Transaction

  Prefix: /opt/mm/envs/e

  Package  Version  Build  Channel  Size
──────────────
  Install:
──────────────

  + zlib    1.3.1  h4ab18f5_1  conda-forge  93kB

  Summary:

Transaction starting
Linking zlib-1.3.1-h4ab18f5_1

Transaction finished

";

pub const CMAKE: &str = r#"+ cmake -S . -B build -DFAST=1
-- The C compiler identification is GNU 12.2.0
-- Found ZLIB: /usr/lib/libz.so (found version "1.2.13")
-- Configuring done
-- Generating done
-- Build files have been written to: /src/build
"#;

pub const CARGO: &str = "+ cargo build
   Compiling libc v0.2.1
    Finished `dev` profile [unoptimized] target(s) in 1s
";

/// What pip prints as it installs these `name-version` words.
pub fn pip(packages: &str) -> String {
    let (mut log, mut names) = (String::new(), Vec::new());
    for package in packages.split(' ') {
        let (name, _) = package.split_once('-').unwrap();
        log += &format!("Collecting {name}\n  Downloading {package}-py3-none-any.whl (9 kB)\n");
        names.push(name);
    }
    let names = names.join(", ");
    format!("{log}Installing collected packages: {names}\nSuccessfully installed {packages}\n")
}

/// A new virtualenv that gets idna and six.
pub fn venv() -> String {
    let commands = "+ python3 -m venv .venv\n+ . .venv/bin/activate\n+ pip install -r r.txt\n";
    commands.to_owned() + &pip("idna-3.7 six-1.16.0")
}

/// A job of GitHub Actions, from each step's script and output.
pub fn github(steps: &[(&str, &str)]) -> String {
    let mut log = String::new();
    for (script, output) in steps {
        let title = script.lines().next().unwrap();
        log += &format!("##[group]Run {title}\n{script}\nshell: bash\n##[endgroup]\n{output}");
    }
    log += "Post job cleanup.\nCleaning up orphan processes\n";
    log.lines().map(|line| format!("2026-03-02T10:00:00.0000000Z {line}\n")).collect()
}
