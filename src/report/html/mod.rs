//! A document as one self-contained page. The templates escape everything that they are given.

mod excerpt;
mod figure;
mod marks;
mod section;

use minijinja::{Environment, context, value::Serde};

use super::document::Document;

const TEMPLATES: [(&str, &str); 7] = [
    ("page.html", include_str!("templates/page.html")),
    ("blocks.html", include_str!("templates/blocks.html")),
    ("figures.html", include_str!("templates/figures.html")),
    ("style.css", include_str!("templates/style.css")),
    ("filter.js", include_str!("templates/filter.js")),
    ("copy.js", include_str!("templates/copy.js")),
    ("timeline.js", include_str!("templates/timeline.js")),
];

impl Document<'_> {
    pub fn html(&self) -> Result<String, minijinja::Error> {
        let Document { subject, headline, .. } = self;
        let sections = section::of(self);
        // The tables stand together, under one filter.
        let (before, rest) =
            sections.split_at(sections.iter().take_while(|it| !it.has_table()).count());
        let (tables, after): (Vec<_>, Vec<_>) = rest.iter().partition(|it| it.has_table());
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
