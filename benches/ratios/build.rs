//! A stand-in for a verbose build: the benchmark's own program, started with [`FLAG`].

use std::io::Write;

use anyhow::{Context, Result};

use crate::logs;

pub const FLAG: &str = "--be-a-build";

/// Prints `size` bytes, a compile command at a time, and computes for `rounds` before each.
pub fn print(arguments: &[String]) -> Result<()> {
    let number = |at: usize| {
        Ok::<usize, anyhow::Error>(arguments.get(at).context("too few arguments")?.parse()?)
    };
    let (size, rounds) = (number(0)?, number(1)?);
    let (mut out, mut text, mut written) = (std::io::stdout().lock(), String::new(), 0);
    let mut is_past_the_middle = false;
    for n in 0.. {
        if written >= size {
            break;
        }
        compute(rounds);
        text.clear();
        logs::compiler(&mut text, n)?;
        if written > size / 2 && !std::mem::replace(&mut is_past_the_middle, true) {
            text.push_str("Successfully installed middle-1.0\n");
        }
        out.write_all(text.as_bytes())?;
        written += text.len();
    }
    Ok(())
}

/// How many rounds take a microsecond on this machine.
pub fn rounds_per_microsecond() -> f64 {
    let (rounds, start) = (100_000_000_usize, std::time::Instant::now());
    compute(rounds);
    rounds as f64 / start.elapsed().as_micros() as f64
}

fn compute(rounds: usize) -> usize {
    (0..rounds).fold(0, |state: usize, round| std::hint::black_box(state.rotate_left(5) ^ round))
}
