//! Reports as one self-contained page. The templates escape everything that they are given.

mod diff;
mod history;
mod item;

use minijinja::{Environment, Value, context, value::Serde};

pub use diff::diff;
pub use history::history;
use item::{BuildLine, Item, List};

use super::show::outline;
use crate::model::{KeyTools, Snapshot};

const TEMPLATES: [(&str, &str); 7] = [
    ("base.html", include_str!("templates/base.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("show.html", include_str!("templates/show.html")),
    ("diff.html", include_str!("templates/diff.html")),
    ("history.html", include_str!("templates/history.html")),
    ("style.css", include_str!("templates/style.css")),
    ("filter.js", include_str!("templates/filter.js")),
];

pub fn show(build: &Snapshot, key_tools: &KeyTools) -> Result<String, minijinja::Error> {
    let lists: Vec<List> = outline::parts(build, key_tools).iter().map(List::from).collect();
    let line = BuildLine::new("", build, outline::failure(build).iter().map(Item::from).collect());
    let hints = outline::hints(build);
    render("show.html", context! { build => Serde(line), hints, lists => Serde(lists) })
}

fn render(template: &str, page: Value) -> Result<String, minijinja::Error> {
    let mut environment = Environment::new();
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    let html = environment.get_template(template)?.render(page)?;
    // The page may be printed in a CI job, whose runner obeys these. A browser reads the same text.
    Ok(html.replace("##", "#&#35;").replace("::", ":&#58;") + "\n")
}
