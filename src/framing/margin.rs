//! The indentation or `> ` that a log gets when it is pasted into a message.

/// How many lines of title and prose may stand before a pasted log, and how many after it.
const MOST_PROSE: usize = 30;
/// With no empty line above it, a shorter run of indented lines is a program's own.
const FEWEST_LINES_UNDER_PROSE: usize = 10;

pub struct Margin {
    text: Vec<u8>,
    first_line: u64,
}

impl Margin {
    /// The margin that the log in `head` has on every line.
    pub fn of(head: &[u8]) -> Option<Margin> {
        let mut lines = head.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end);
        let is_prose = |line: &&[u8]| margin_of(line).is_empty();
        let prose: Vec<&[u8]> = lines.clone().take(MOST_PROSE).take_while(is_prose).collect();
        let first = lines.nth(prose.len()).filter(|line| !is_prose(line))?;
        let rest: Vec<&[u8]> = lines.filter(|line| !line.is_empty()).collect();
        let pasted = rest.iter().take_while(|line| line[0] == first[0]).count();
        let text = common_margin(first, &rest[..pasted]);
        let before = prose.iter().filter(|line| !line.is_empty()).count();
        let after = rest.len() - pasted;
        // Under a command, or by less than Markdown asks, indentation is a program's own.
        let is_own = prose.iter().any(|line| line.starts_with(b"$ ") || line.starts_with(b"+ "))
            || (before + after > 0 && text.len() < 4 && text.iter().all(|byte| *byte == b' '));
        // Markdown needs an empty line before indented code, and none before a quotation.
        let is_set_apart = first[0] == b'>'
            || prose.last().is_none_or(|last| last.is_empty())
            || (after == 0 && pasted >= FEWEST_LINES_UNDER_PROSE);
        let is_most = after <= MOST_PROSE && (after <= pasted || after <= 2);
        (is_most && is_set_apart && !is_own && !matches!(text, b"" | b" "))
            .then(|| Margin { text: text.to_vec(), first_line: prose.len() as u64 + 1 })
    }

    pub fn strip<'a>(&self, number: u64, line: &'a [u8]) -> &'a [u8] {
        match line.strip_prefix(self.text.as_slice()) {
            _ if number < self.first_line => line,
            Some(rest) => rest,
            None if self.text.starts_with(line) => &[],
            None => line,
        }
    }
}

fn margin_of(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count()]
}

/// An empty quoted line is only `>`, and does not shorten the margin.
fn common_margin<'a>(first: &'a [u8], rest: &[&'a [u8]]) -> &'a [u8] {
    let with_text = rest.iter().copied().chain([first]).filter(|line| margin_of(line) != *line);
    let shared = |a: &'a [u8], b: &[u8]| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()];
    with_text.map(margin_of).reduce(|a, b| shared(a, b)).unwrap_or_default()
}
