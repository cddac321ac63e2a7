//! A block's lines → listings.

use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::words::{self, Word, attributes};
use super::{ABSENT, FORMAT, INDEX, LONGEST_LINE, PRESENT};
use crate::model::transaction::MOST_ENTRIES;
use crate::model::{
    Coverage, Fact, Gap, Kind, Listing, Location, Nature, PackageSource, Requirement, Requirer,
    Value,
};
use crate::text::{pattern, tidy_option};

const MOST_LIST_BYTES: usize = 8 << 20;

/// The first or last line of a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Begin { format: u32 },
    End { lists: usize },
}

impl Mark {
    /// A mark may follow output that did not end its line. Every line of a log is asked.
    #[inline(always)]
    pub fn ending(line: &[u8]) -> Option<Mark> {
        let line = line.trim_ascii_end();
        if line.ends_with(b" begins") || line.ends_with(b" ends") {
            Mark::parse(line)
        } else {
            None
        }
    }

    #[cold]
    fn parse(line: &[u8]) -> Option<Mark> {
        let start = memchr::memmem::rfind(line, b"builddrift capture ")?;
        let words: Vec<&str> = std::str::from_utf8(&line[start..]).ok()?.split(' ').collect();
        match words[2..] {
            [format, "begins"] => Some(Mark::Begin { format: format.parse().ok()? }),
            ["of", lists, "list" | "lists", "ends"] => {
                Some(Mark::End { lists: lists.parse().ok()? })
            }
            _ => None,
        }
    }
}

/// Whether this is how a block starts one of its lines.
pub fn is_line(text: &[u8]) -> bool {
    text.starts_with(b"builddrift capture ")
        || text.ends_with(b";") && Start::of(&String::from_utf8_lossy(text)).is_some()
}

enum Start {
    List(usize),
    Row(usize),
}

impl Start {
    fn of(line: &str) -> Option<(Start, &str)> {
        let found = pattern!(r"^(?:list ([0-9]{1,9}) |([0-9]{1,9})/)").captures(line)?;
        let number = |group| found.get(group)?.as_str().parse().ok();
        Some((number(1).map(Start::List).or(number(2).map(Start::Row))?, &line[found[0].len()..]))
    }
}

/// What became of a line.
pub enum Taken {
    /// It is another program's.
    No,
    Yes,
    /// It starts a list, so this one, which starts at this line, is over.
    After(Location, Box<Listing>),
}

/// A block whose end has not come yet.
pub struct OpenBlock {
    format: u32,
    kinds: &'static [Kind],
    list: Option<OpenList>,
    whole_lists: usize,
}

struct OpenList {
    number: usize,
    at: Location,
    missing_rows: usize,
    bytes: usize,
    /// `None` for a kind that only a later builddrift knows.
    listing: Option<Listing>,
}

impl OpenBlock {
    pub fn new(format: u32, kinds: &'static [Kind]) -> Self {
        OpenBlock { format, kinds, list: None, whole_lists: 0 }
    }

    pub fn line(&mut self, bytes: &[u8], at: Location) -> Taken {
        let line = String::from_utf8_lossy(bytes.trim_ascii());
        let (Some((start, rest)), true) = (Start::of(&line), line.ends_with(';')) else {
            return Taken::No;
        };
        let is_readable = self.format <= FORMAT && line.len() <= LONGEST_LINE;
        let Some(words) = is_readable.then(|| words::split(rest)).flatten() else {
            return Taken::Yes;
        };
        match (start, &mut self.list) {
            (Start::Row(number), Some(list)) if list.number == number => {
                list.add(&words, line.len(), at)
            }
            (Start::Row(_), _) => {}
            (Start::List(number), _) => {
                let ended = self.end_list();
                self.list = OpenList::new(number, &words, self.kinds, at);
                if let Some((at, listing)) = ended {
                    return Taken::After(at, Box::new(listing));
                }
            }
        }
        Taken::Yes
    }

    /// The open list, and the line that it starts at. One that lacks rows is partial.
    pub fn end_list(&mut self) -> Option<(Location, Listing)> {
        let OpenList { at, missing_rows, listing, .. } = self.list.take()?;
        self.whole_lists += usize::from(missing_rows == 0);
        let mut listing = listing?;
        if missing_rows > 0 {
            (listing.section.coverage, listing.section.gap) =
                (Coverage::Partial, Some(Gap::Clipped));
        }
        Some((at, listing))
    }

    /// Why the block is not whole, given how many lists its last line counts.
    pub fn fault(&self, lists: Option<usize>) -> Option<String> {
        Some(match lists {
            _ if self.format > FORMAT => format!(
                "a capture has format {}, and this builddrift reads only up to {FORMAT}; upgrade builddrift",
                self.format
            ),
            None => "a capture is cut off before its end".to_owned(),
            Some(lists) if lists == self.whole_lists => return None,
            Some(_) => "a capture is cut: some of its lines are missing or damaged".to_owned(),
        })
    }
}

impl OpenList {
    fn new(number: usize, words: &[Word], kinds: &[Kind], at: Location) -> Option<Self> {
        let (kind, details) = words.split_first()?;
        let detail = |wanted| attributes(details).find(|(name, _)| *name == wanted).map(|it| it.1);
        let listing = kinds.iter().find(|known| known.name == kind.text).map(|kind| {
            let mut section = Listing::partial(*kind, []).section;
            section.coverage = detail("coverage").and_then(named).unwrap_or(Coverage::Partial);
            section.gap = detail("gap").and_then(named);
            section.runtime = detail("runtime").map(str::to_owned);
            Listing {
                section,
                folder: detail("in").map(str::to_owned),
                source: detail("source").map(str::to_owned),
                is_active: detail("active").is_some(),
                is_aside: detail("aside").is_some(),
            }
        });
        Some(OpenList {
            number,
            at,
            missing_rows: detail("rows")?.parse().ok()?,
            bytes: 0,
            listing,
        })
    }

    fn add(&mut self, words: &[Word], bytes: usize, at: Location) {
        let [name, value, details @ ..] = words else { return };
        self.bytes += bytes;
        if let Some(Listing { section, .. }) = &mut self.listing {
            let name = section.kind.rules.normalise(&name.text);
            if section.facts.len() == MOST_ENTRIES
                || self.bytes > MOST_LIST_BYTES
                || section.facts.contains_key(&name)
            {
                return;
            }
            let mut fact = fact(value, details, at);
            if let (Nature::Setting, Value::Is(text)) = (section.kind.nature, &mut fact.value) {
                *text = tidy_option(&name, text);
            }
            section.facts.insert(name, fact);
        }
        self.missing_rows = self.missing_rows.saturating_sub(1);
    }
}

fn fact(value: &Word, details: &[Word], at: Location) -> Fact {
    let others = attributes(details).filter(|(name, _)| *name == "or").map(|(_, text)| text);
    let mut texts: Vec<String> =
        [&*value.text].into_iter().chain(others).map(str::to_owned).collect();
    texts.sort();
    let value = match (value.text.as_str(), value.is_quoted) {
        (ABSENT, false) => Value::Absent,
        (PRESENT, false) => Value::Present,
        _ if texts.len() > 1 => Value::OneOf(texts),
        (text, _) => Value::is(text),
    };
    let mut fact = Fact::new(value, Some(at));
    let package = &mut fact.package;
    for (name, text) in attributes(details) {
        match name {
            "from" if text == INDEX => package.set_source(PackageSource::Index),
            "from" => package.source = PackageSource::spelt(Some(text.to_owned())),
            "build" => package.build = Some(text.to_owned()),
            "channel" => package.channel = Some(text.to_owned()),
            "for" => {
                let (by, specifier) = text.split_once(':').unwrap_or((text, ""));
                let (by, specifier) = (Requirer::Package(by.to_owned()), specifier.to_owned());
                package.required_by.push(Requirement { by, specifier, at: Some(at) });
            }
            _ => {}
        }
    }
    fact
}

/// The variant that JSON calls so.
fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(name)).ok()
}
