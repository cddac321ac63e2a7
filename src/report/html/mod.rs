//! A document as one self-contained page. The templates escape everything that they are given.

mod excerpt;
mod figure;

use minijinja::{Environment, context, value::Serde};

use super::document::{Block, Document, Form, List};

const TEMPLATES: [(&str, &str); 5] = [
    ("page.html", include_str!("templates/page.html")),
    ("blocks.html", include_str!("templates/blocks.html")),
    ("figures.html", include_str!("templates/figures.html")),
    ("style.css", include_str!("templates/style.css")),
    ("filter.js", include_str!("templates/filter.js")),
];

impl Document<'_> {
    pub fn html(&self) -> Result<String, minijinja::Error> {
        let Document { subject, headline, blocks, .. } = self;
        let is_repeat = |block: &&Block| match block {
            Block::Heading { title, summary } => {
                headline.starts_with(title) && summary.cell(0).0.is_empty()
            }
            Block::Sentence(line) => *headline == line.cell(0).to_string(),
            _ => false,
        };
        let blocks: Vec<&Block> = blocks.iter().filter(|block| !is_repeat(block)).collect();
        let opens = |block: &Block| {
            matches!(block, Block::Heading { .. } | Block::Figure { .. } | Block::Space)
        };
        let sections: Vec<&[&Block]> = blocks.chunk_by(|_, next| !opens(next)).collect();
        // The tables stand together, under one filter.
        let is_table =
            |block: &&Block| matches!(block, Block::List(List { form: Form::Table(_), .. }));
        let has_table = |section: &&[&Block]| section.iter().any(is_table);
        let (before, rest) =
            sections.split_at(sections.iter().take_while(|it| !has_table(it)).count());
        let (tables, after): (Vec<_>, Vec<_>) = rest.iter().copied().partition(has_table);
        let page = context! { subject, headline, before => Serde(before), tables => Serde(tables), after => Serde(after) };

        let mut environment = Environment::new();
        for (name, source) in TEMPLATES {
            environment.add_template(name, source)?;
        }
        let html = environment.get_template("page.html")?.render(page)?;
        // The page may be printed in a CI job, whose runner obeys these. A browser reads the same text.
        Ok(html.replace("##", "#&#35;").replace("::", ":&#58;") + "\n")
    }
}
