//! What one file imports and defines.

use std::ops::RangeInclusive;

use tree_sitter::{Node, Parser};

#[derive(Debug, Default)]
pub struct Outline {
    pub imports: Vec<Import>,
    /// In the order of the file, so a class comes before its members.
    pub definitions: Vec<Definition>,
}

#[derive(Debug)]
pub struct Import {
    /// With the member's name, and with the dots of a relative import: `..parts.Nib`.
    pub path: String,
    /// The name that the file knows it by, or `*`.
    pub bound: String,
    pub line: usize,
}

/// A name of a module or of a class. What a function keeps to itself is none.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub class: Option<String>,
    /// From 1, with its decorators.
    pub lines: RangeInclusive<usize>,
    pub form: Form,
}

#[derive(Debug, PartialEq)]
pub enum Form {
    /// With the last line of its heading, which names its bases.
    Class {
        heading_ends: usize,
    },
    Function(Vec<Parameter>),
    Variable,
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    /// With its stars, if it takes any number. A bare `*` is one too.
    pub name: String,
    pub has_default: bool,
}

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
struct Within<'a> {
    class: Option<&'a str>,
    is_in_function: bool,
}

impl Outline {
    /// What does not parse is left out.
    pub fn of(text: &str) -> Outline {
        let mut parser = Parser::new();
        let ready = parser.set_language(&tree_sitter_python::LANGUAGE.into()).ok();
        let mut outline = Outline::default();
        let Some(tree) = ready.and_then(|()| parser.parse(text, None)) else { return outline };
        // A stack and no recursion, since a file may nest as deep as it likes.
        let mut pending = vec![(tree.root_node(), Within::default())];
        while let Some((node, within)) = pending.pop() {
            if let Some(inner) = outline.read(node, within, text) {
                pending.extend(children(node).into_iter().rev().map(|child| (child, inner)));
            }
        }
        outline
    }

    /// Says where the node's children stand, if they can hold statements.
    fn read<'a>(&mut self, node: Node, within: Within<'a>, text: &'a str) -> Option<Within<'a>> {
        let field = |name| node.child_by_field_name(name);
        let spell = |node: Node| text.get(node.byte_range()).unwrap_or_default();
        let mut define = |name: &str, form| {
            let first = node.prev_named_sibling().filter(|it| it.kind() == "decorator");
            self.definitions.push(Definition {
                name: name.to_owned(),
                class: within.class.map(str::to_owned),
                lines: line(first.unwrap_or(node))..=node.end_position().row + 1,
                form,
            });
        };
        match node.kind() {
            "class_definition" if !within.is_in_function => {
                let name = spell(field("name")?);
                let heading = field("superclasses").or(field("name"))?;
                define(name, Form::Class { heading_ends: heading.end_position().row + 1 });
                Some(Within { class: Some(name), ..within })
            }
            "function_definition" if !within.is_in_function => {
                let parameters = children(field("parameters")?).into_iter();
                let parameters = parameters.filter_map(|it| parameter(spell(it), it.kind()));
                define(spell(field("name")?), Form::Function(parameters.collect()));
                Some(Within { is_in_function: true, ..within })
            }
            "assignment" => {
                let left = field("left")?;
                let targets =
                    if left.kind().contains("pattern") { children(left) } else { vec![left] };
                for target in targets.into_iter().map(spell) {
                    match target.strip_prefix("self.") {
                        Some(member) if within.class.is_some() => define(member, Form::Variable),
                        None if !within.is_in_function => define(target, Form::Variable),
                        _ => {}
                    }
                }
                Some(within)
            }
            "import_statement" | "import_from_statement" => {
                let from = field("module_name");
                for item in children(node).into_iter().filter(|item| Some(*item) != from) {
                    if item.kind() != "comment" {
                        let name = spell(item.child_by_field_name("name").unwrap_or(item));
                        let alias = item.child_by_field_name("alias").map(spell);
                        self.imports.push(Import::new(from.map(spell), name, alias, line(item)));
                    }
                }
                None
            }
            "call" | "string" | "dictionary" | "list" | "parameters" => None,
            _ => Some(within),
        }
    }
}

impl Import {
    fn new(from: Option<&str>, name: &str, alias: Option<&str>, line: usize) -> Import {
        let path = match from {
            Some(from) if from.ends_with('.') => format!("{from}{name}"),
            Some(from) => format!("{from}.{name}"),
            None => name.to_owned(),
        };
        let bound = alias.or(name.split('.').next()).unwrap_or_default().to_owned();
        Import { path, bound, line }
    }
}

fn parameter(text: &str, kind: &str) -> Option<Parameter> {
    let name = text.split([':', '=']).next()?.trim().to_owned();
    let is_parameter = !matches!(kind, "comment" | "positional_separator");
    is_parameter.then(|| Parameter { name, has_default: kind.contains("default") })
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn line(node: Node) -> usize {
    node.start_position().row + 1
}
