//! Times builddrift beside ripgrep on logs of several shapes: `cargo bench`, or `cargo bench -- NAME`.
//!
//! It then times `run` beside the bare command.
//! Each figure is the median of the ratios within pairs of runs. Needs `rg`, `gzip` and GNU `time`.

mod build;
mod logs;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

const BUILDDRIFT: &str = env!("CARGO_BIN_EXE_builddrift");
/// What a person would search a log for by hand.
const SEARCH: &str = "Successfully (un)?installed|already satisfied|compiler identification|found version\
                      |GPU_TARGETS|Traceback|[Ee]rror:|FAILED|warning:|WARNING";
/// Where every line says something, the fair yardstick is a search that prints every line.
const EVERY_LINE: &str = ".";
const MB: usize = 1_000_000;
const RUNS_OF_SHORT: usize = 101;

struct Bench {
    folder: tempfile::TempDir,
    filter: String,
    /// Another builddrift, which then stands in for ripgrep.
    beside: Option<String>,
}

struct Measure {
    seconds: f64,
    processor_seconds: f64,
    megabytes: f64,
}

/// The ratios of two commands' times, and the peak memory of each.
struct Ratios {
    time: f64,
    processor: f64,
    peaks: (f64, f64),
}

fn main() -> Result<()> {
    if std::env::args().nth(1).is_some_and(|first| first == build::FLAG) {
        return build::print(&Vec::from_iter(std::env::args().skip(2)));
    }
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let beside = std::env::var("BESIDE").ok();
    let yardstick = beside.clone().unwrap_or("ripgrep".to_owned());
    let bench = Bench { folder: tempfile::tempdir()?, filter, beside };
    println!("| Log | Time over {yardstick}'s | Processor time | Peak memory |\n|---|---|---|---|");
    let shapes: [(&str, logs::Unit, usize, &str); 6] = [
        ("Verbose CUDA build", logs::compiler, 200, SEARCH),
        ("A million distinct warnings", logs::warning, 100, SEARCH),
        ("Interleaved BuildKit steps", logs::buildkit, 200, SEARCH),
        ("Colour and progress bars", logs::terminal, 200, SEARCH),
        ("Nothing but pip", logs::pip, 100, EVERY_LINE),
        ("Nothing but `set -x` lines", logs::traced, 100, EVERY_LINE),
    ];
    for (name, unit, size, search) in shapes {
        bench.show(&format!("{name}, {size} MB"), unit, size * MB, search)?;
    }
    bench.show("Start-up, 100 KB", logs::compiler, MB / 10, SEARCH)?;
    bench.gzip("gzip beside `rg -z`, 200 MB unpacked")?;
    bench.diff("`diff` of two logs, 200 MB each")?;
    println!("\n| 500 MB over 50 MB of | Time | Processor time | Peak memory |\n|---|---|---|---|");
    for (name, unit, ..) in shapes {
        bench.growth(name, unit)?;
    }
    println!("\n| Build | Time over the bare command's | Peak memory |\n|---|---|---|");
    bench.run("`run`: 200 MB from 20 seconds of work", 200 * MB, 35.0)?;
    bench.run("`run`: 200 MB from no work", 200 * MB, 0.0)?;
    bench.run("`run`: 20 MB from no work", 20 * MB, 0.0)
}

impl Bench {
    fn show(&self, title: &str, unit: logs::Unit, size: usize, search: &str) -> Result<()> {
        if !title.contains(&self.filter) {
            return Ok(());
        }
        let log = self.write("build.log", unit, size)?;
        self.compare(
            title,
            &["show", &log],
            &[search, &log],
            if size < MB { RUNS_OF_SHORT } else { 7 },
        )
    }

    fn gzip(&self, title: &str) -> Result<()> {
        if !title.contains(&self.filter) {
            return Ok(());
        }
        let log = self.write("build.log", logs::compiler, 200 * MB)?;
        ensure!(Command::new("gzip").arg(&log).status()?.success(), "gzip failed");
        let packed = format!("{log}.gz");
        self.compare(title, &["show", &packed], &["-z", SEARCH, &packed], 7)
    }

    fn diff(&self, title: &str) -> Result<()> {
        if !title.contains(&self.filter) {
            return Ok(());
        }
        let (old, new) = (
            self.write("old.log", logs::compiler, 200 * MB)?,
            self.write("build.log", logs::compiler, 201 * MB)?,
        );
        self.compare(title, &["diff", &old, &new], &[SEARCH, &old, &new], 7)
    }

    fn growth(&self, title: &str, unit: logs::Unit) -> Result<()> {
        if !title.contains(&self.filter) {
            return Ok(());
        }
        let (small, large) =
            (self.write("old.log", unit, 50 * MB)?, self.write("build.log", unit, 500 * MB)?);
        let Ratios { time, processor, peaks } =
            self.pairs(&[BUILDDRIFT, "show", &large], &[BUILDDRIFT, "show", &small], 3)?;
        println!(
            "| {title} | {time:.1} | {processor:.1} | {:.0} MB, from {:.0} MB |",
            peaks.0, peaks.1
        );
        Ok(())
    }

    /// The build computes for `microseconds` before each of its compile commands.
    fn run(&self, title: &str, size: usize, microseconds: f64) -> Result<()> {
        if !title.contains(&self.filter) {
            return Ok(());
        }
        let rounds = (microseconds * build::rounds_per_microsecond()) as usize;
        let (program, size, rounds) =
            (std::env::current_exe()?, size.to_string(), rounds.to_string());
        let (program, state) =
            (program.to_string_lossy(), self.path(format!("state-{size}-{rounds}")));
        let (bare, state) = ([&*program, build::FLAG, &size, &rounds], state.to_string_lossy());
        let ours = [&[BUILDDRIFT, "run", "--state", &state, "--"], &bare[..]].concat();
        let Ratios { time: ratio, peaks: (peak, _), .. } = self.pairs(&ours, &bare, 3)?;
        self.measure(&[BUILDDRIFT, "show", &state, "--format", "json"])?;
        let shown = std::fs::read_to_string(self.path("out"))?;
        ensure!(shown.contains("\"middle\""), "{title}: a fact was missed");
        println!("| {title} | {ratio:.2} | {peak:.0} MB |");
        Ok(())
    }

    /// The packages at the two ends must be in the report, or the log was not read through.
    fn compare(&self, title: &str, ours: &[&str], theirs: &[&str], runs: usize) -> Result<()> {
        let ours = [&[BUILDDRIFT], ours, &["--format", "json"]].concat();
        self.measure(&ours)?;
        let report = std::fs::read_to_string(self.path("out"))?;
        ensure!(
            report.contains("\"last\"") && (ours[1] == "diff" || report.contains("\"first\"")),
            "{title}: facts were missed"
        );
        let theirs = match &self.beside {
            Some(other) => [&[other.as_str()], &ours[1..]].concat(),
            None => [&["rg", "-n"], theirs].concat(),
        };
        let Ratios { time, processor, peaks: (peak, _) } = self.pairs(&ours, &theirs, runs)?;
        let processor =
            if runs == RUNS_OF_SHORT { "too short".to_owned() } else { format!("{processor:.1}") };
        println!("| {title} | {time:.1} | {processor} | {peak:.0} MB |");
        Ok(())
    }

    fn pairs(&self, one: &[&str], other: &[&str], runs: usize) -> Result<Ratios> {
        let (mut ratios, mut used, mut peaks) = (Vec::new(), (0.0, 0.0), (0.0_f64, 0.0_f64));
        for _ in 0..runs {
            let (one, other) = (self.measure(one)?, self.measure(other)?);
            ratios.push(one.seconds / other.seconds);
            // It is counted in hundredths of a second, which is too coarse for one run.
            used = (used.0 + one.processor_seconds, used.1 + other.processor_seconds);
            peaks = (peaks.0.max(one.megabytes), peaks.1.max(other.megabytes));
        }
        ratios.sort_by(f64::total_cmp);
        Ok(Ratios { time: ratios[runs / 2], processor: used.0 / used.1, peaks })
    }

    fn measure(&self, command: &[&str]) -> Result<Measure> {
        let (memory, out, errors) = (
            self.path("memory"),
            File::create(self.path("out"))?,
            File::create(self.path("errors"))?,
        );
        let start = Instant::now();
        let status = Command::new("time")
            .args(["-f", "%M %U %S", "-o"])
            .arg(&memory)
            .args(command)
            .stdout(out)
            .stderr(errors)
            .status()?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(
            status.success(),
            "{command:?} failed: {}",
            std::fs::read_to_string(self.path("errors"))?
        );
        let used = std::fs::read_to_string(memory)?;
        let used: Vec<f64> = used.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        Ok(Measure {
            seconds,
            processor_seconds: used[1..].iter().sum(),
            megabytes: used[0] / 1024.0,
        })
    }

    fn write(&self, name: &str, unit: logs::Unit, size: usize) -> Result<String> {
        let path = self.path(name);
        let mut file = BufWriter::new(File::create(&path)?);
        writeln!(file, "Successfully installed first-1.0 six-1.16.0")?;
        let (mut text, mut written) = (String::new(), 0);
        for n in 0.. {
            if written >= size {
                break;
            }
            text.clear();
            unit(&mut text, n)?;
            file.write_all(text.as_bytes())?;
            written += text.len();
        }
        writeln!(file, "Successfully installed last-{size}.0 six-1.16.0")?;
        file.flush()?;
        Ok(path.display().to_string())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }
}
