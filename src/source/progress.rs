//! Progress bars on a terminal, for the reads that turn out to be long.

use std::io::{self, IsTerminal, Read};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use super::limits::Watched;
use crate::text;

/// A read that ends sooner than this draws nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const LONGEST_LABEL: usize = 40;

/// Builds are read side by side, and their bars share standard error.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// The progress of one read. Its bar goes when it is dropped. The default draws none.
#[derive(Default)]
pub struct Progress {
    label: String,
    total: Option<u64>,
    done: u64,
    /// When to show the bar: never, off a terminal.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(label: &str, total: Option<u64>) -> Self {
        let due = io::stderr().is_terminal().then(|| Instant::now() + PATIENCE);
        Progress { label: label.to_owned(), total, done: 0, due, bar: None }
    }

    pub fn track(&mut self, bytes: impl Read) -> impl Read {
        Watched(bytes, |read: io::Result<usize>| read.inspect(|read| self.advance(*read)))
    }

    fn advance(&mut self, bytes: usize) {
        self.done += bytes as u64;
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            let template = match self.total {
                Some(_) => "{msg} {wide_bar} {bytes}/{total_bytes}",
                None => "{msg} {spinner} {bytes}",
            };
            self.bar = Some(bar(template, &self.label, self.total));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        }
        // A full bar would stay while the archive that it counted is being read.
        if self.total.is_some_and(|total| self.done >= total) {
            (self.due, self.bar) = (None, None);
        }
    }
}

/// Sleeps, and says why on a terminal if it is for long.
pub fn wait(time: Duration) {
    let _shown = (time > Duration::from_secs(1)).then(|| {
        let label = format!("the server asks to wait {} seconds", time.as_secs());
        let spinner = bar("{msg} {spinner}", &label, None);
        spinner.enable_steady_tick(Duration::from_millis(200));
        spinner
    });
    std::thread::sleep(time);
}

/// Counts requests. It draws only on a terminal, and goes when it is dropped.
pub fn counter(label: &str, total: usize) -> ProgressBar {
    bar("{msg} {wide_bar} {pos}/{len}", label, Some(total as u64))
}

fn bar(template: &str, label: &str, total: Option<u64>) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("a literal template is valid");
    let bar = ProgressBar::with_draw_target(total, indicatif::ProgressDrawTarget::hidden())
        .with_style(style)
        .with_message(text::clip(&text::tidy_string(label), LONGEST_LABEL).into_owned())
        .with_finish(ProgressFinish::AndClear);
    BARS.add(bar)
}
