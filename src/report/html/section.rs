//! A document's blocks, grouped as a page shows them.

use serde::Serialize;

use crate::report::document::{Block, Card, Document, Form, List};

/// A heading and what follows it, or blocks that have none.
#[derive(Serialize)]
pub struct Section<'a> {
    parts: Vec<Part<'a>>,
    starts_folded: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Part<'a> {
    Block(&'a Block<'a>),
    /// Suspects in a row, which fold together.
    Cards {
        cards: Vec<&'a Card<'a>>,
    },
}

pub fn of<'a>(document: &'a Document<'a>) -> Vec<Section<'a>> {
    let headline = &document.headline;
    let is_shown = |block: &&Block| match block {
        Block::Heading { title, summary } => {
            !(headline.starts_with(title) && summary.cell(0).0.is_empty())
        }
        Block::Sentence(line) => *headline != line.cell(0).to_string(),
        Block::EndOfAnswer => false,
        _ => true,
    };
    let blocks: Vec<&Block> = document.in_full().filter(is_shown).collect();
    let opens = |block: &Block| {
        matches!(block, Block::Heading { .. } | Block::Figure { .. } | Block::Space)
    };
    blocks.chunk_by(|_, next| !opens(next)).map(Section::new).collect()
}

impl<'a> Section<'a> {
    fn new(blocks: &[&'a Block<'a>]) -> Self {
        let mut parts = Vec::new();
        for &block in blocks {
            let more = match block {
                Block::Suspect(card) => std::slice::from_ref(card),
                Block::Suspects(cards) => cards.as_slice(),
                _ => {
                    parts.push(Part::Block(block));
                    continue;
                }
            };
            match parts.last_mut() {
                Some(Part::Cards { cards }) => cards.extend(more),
                _ => parts.push(Part::Cards { cards: more.iter().collect() }),
            }
        }
        let is_folded = |block: &&Block| matches!(block, Block::List(list) if list.starts_folded);
        Section { parts, starts_folded: blocks.iter().any(is_folded) }
    }

    pub fn has_table(&self) -> bool {
        let is_table = |part: &Part| {
            matches!(part, Part::Block(Block::List(List { form: Form::Table(_), .. })))
        };
        self.parts.iter().any(is_table)
    }
}
