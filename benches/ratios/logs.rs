//! Synthetic logs, each a repeated unit between two installs. `n` counts the units.

use std::fmt::Write;

pub type Unit = fn(&mut String, usize) -> std::fmt::Result;

const WORDS: [&str; 7] = ["gemm", "reduce", "tile", "scan", "sort", "fused", "stream"];

fn word(n: usize) -> &'static str {
    WORDS[n % WORDS.len()]
}

fn stamp(n: usize) -> String {
    format!(
        "2026-03-04T{:02}:{:02}:{:02}.{:07}Z",
        n / 3_600_000 % 24,
        n / 60_000 % 60,
        n / 1000 % 60,
        n % 1000
    )
}

/// A verbose CUDA build under GitHub Actions.
pub fn compiler(log: &mut String, n: usize) -> std::fmt::Result {
    let (stamp, file) = (stamp(n), format!("src/{}/{}_{n}.cu", word(n), word(n / 7)));
    writeln!(log, "{stamp} [{n}/9000000] Building CUDA object CMakeFiles/ops.dir/{file}.o")?;
    writeln!(
        log,
        "{stamp} /usr/local/cuda/bin/nvcc -forward-unknown-to-host-compiler -DUSE_FAST_MATH -I/src/include \
         -isystem /src/third_party/{} -O3 -gencode arch=compute_80,code=sm_80 -MD -c /{file} -o {file}.o",
        word(n / 3)
    )
}

/// Nothing but pip, upgrading the same few hundred packages over and over.
pub fn pip(log: &mut String, n: usize) -> std::fmt::Result {
    let name = |k: usize| format!("{}-{}", word(k), (n * 8 + k) % 400);
    let (old, new) = (format!("1.{}", n / 50), format!("1.{}", n / 50 + 1));
    for name in (0..8).map(name) {
        writeln!(log, "Collecting {name}>=1.0 (from -r requirements.txt (line 3))")?;
        writeln!(log, "  Downloading {name}-{new}-py3-none-any.whl.metadata (4.1 kB)")?;
        writeln!(
            log,
            "Requirement already satisfied: six>=1.5 in /src/.venv/lib/python3.12/site-packages (from {name}) (1.16.0)"
        )?;
        writeln!(log, "Downloading {name}-{new}-py3-none-any.whl (310 kB)")?;
        writeln!(
            log,
            "   ━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━ 310.2/310.2 kB 21.4 MB/s eta 0:00:00"
        )?;
    }
    writeln!(
        log,
        "Installing collected packages: {}",
        (0..8).map(name).collect::<Vec<_>>().join(", ")
    )?;
    writeln!(log, "    Found existing installation: {} {old}", name(0))?;
    writeln!(log, "      Successfully uninstalled {}-{old}", name(0))?;
    writeln!(
        log,
        "Successfully installed {}",
        (0..8).map(|k| format!("{}-{new}", name(k))).collect::<Vec<_>>().join(" ")
    )
}

/// A warning that masking cannot fold into any other.
pub fn warning(log: &mut String, n: usize) -> std::fmt::Result {
    let letters: String =
        (0..5).map(|place| char::from(b'a' + (n / 26_usize.pow(place) % 26) as u8)).collect();
    writeln!(
        log,
        "/src/lib/{}/{letters}.cpp:{}:9: warning: unused variable '{}_{letters}' [-Wunused-variable]",
        word(n),
        n % 900,
        word(n)
    )
}

/// Four BuildKit steps that print at once.
pub fn buildkit(log: &mut String, n: usize) -> std::fmt::Result {
    let step = 5 + n % 4;
    writeln!(log, "\n#{step} [stage{step} 2/3] RUN make -C {}", word(step))?;
    for line in 0..20 {
        writeln!(
            log,
            "#{step} {}.{line:02} [ {}%] Building CXX object {}/CMakeFiles/lib.dir/{}_{n}.cpp.o",
            n / 10,
            n % 100,
            word(step),
            word(line)
        )?;
    }
    writeln!(log, "#{step} ...")
}

/// A terminal capture: colour on every line, and a progress bar that redraws itself.
pub fn terminal(log: &mut String, n: usize) -> std::fmt::Result {
    for percent in (0..=100).step_by(20) {
        write!(
            log,
            "\r\x1b[2K\x1b[01mreading sources... \x1b[39;49;00m[{percent:3}%] \x1b[35mapi/{}_{n}\x1b[39;49;00m",
            word(n)
        )?;
    }
    writeln!(
        log,
        "\r\ntests/test_{}.py::test_case_{n} \x1b[32mPASSED\x1b[0m\x1b[32m [ {}%]\x1b[0m\r",
        word(n),
        n % 100
    )
}

/// A script under `set -x`, whose commands print nothing.
pub fn traced(log: &mut String, n: usize) -> std::fmt::Result {
    let file = format!("{}/{}_{n}", word(n), word(n / 7));
    writeln!(log, "+ for file in \"$@\"")?;
    writeln!(log, "++ dirname src/{file}.h")?;
    writeln!(log, "+ target=build/include/{}", word(n))?;
    writeln!(log, "+ '[' -f src/{file}.h ']'")?;
    writeln!(log, "+ mkdir -p build/include/{}", word(n))?;
    writeln!(log, "+ cp src/{file}.h build/include/{file}.h")
}
