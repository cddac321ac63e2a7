//! What changed between a package's two releases accounts for the error.

use super::missing::Lack;
use crate::ecosystem::python::index::Sources;
use crate::ecosystem::python::source::{Definition, Form, Outline};
use crate::explain::expert::{Case, Clue, Notes, Owner, Rule, Witness};
use crate::text::{lists, pattern, tidy_string};

/// So many words in a row are taken to be a message's own.
const PHRASE: usize = 4;
const MOST_PHRASES: usize = 40;
/// A name that more files hold is too common to parse them all for.
const MOST_FILES: usize = 60;
const BUILT_IN_TYPES: &str =
    "NoneType object type function module str bytes int float bool list tuple set dict";

/// The source of a package's release in the old build, and in the new.
pub struct Upgrade {
    pub package: String,
    pub old: Sources,
    pub new: Sources,
}

/// Whether two releases' source could have anything to say about an error.
pub fn can_settle(error: &str) -> bool {
    // A package may word its own refusal as an assertion.
    let is_prose = pattern!(r"^AssertionError: [A-Z][a-z]+(?: [A-Za-z']+){4}").is_match(error);
    is_prose || !(error.contains("AssertionError") || error.starts_with("assert "))
}

impl Witness for Upgrade {
    fn weigh(&self, case: &Case, notes: &mut Notes) {
        let Some(id) = case.candidates.named(&self.package) else { return };
        let Some(clue) = case.main_clues().next() else { return };
        let text = clue.text();
        let findings = [
            (Rule::DefinitionGone, self.lost_name(&text).or_else(|| self.lost_member(&text))),
            (Rule::NeverDefined, self.never_defined(&text)),
            (Rule::SignatureChanged, self.changed_signature(&text)),
            (Rule::MessageIsNew, self.new_message(case, clue)),
            (Rule::LineIsNew, self.new_line(case, clue)),
        ];
        for (rule, finding) in findings {
            finding.into_iter().for_each(|text| notes.cite(id, rule, clue, tidy_string(&text)));
        }
    }
}

impl Upgrade {
    /// A module, or a name at the top of one.
    fn lost_name(&self, error: &str) -> Option<String> {
        let Lack { module, symbol } = Lack::in_text(error)?;
        let (old, new) = (&self.old.version, &self.new.version);
        let whole = symbol.iter().fold(module.clone(), |module, it| format!("{module}.{it}"));
        if let Some((file, _)) = self.old.module(&whole) {
            return (!self.new.holds(&whole))
                .then(|| format!("{old} has the module `{whole}` ({file}), and {new} does not"));
        }
        let (symbol, (file, before)) = (symbol?, self.old.module(&module)?);
        let line = top_level_line(&Outline::of(before), &symbol)?;
        let after = self.new.module(&module).map(|(_, text)| Outline::of(text));
        after
            .is_none_or(|after| top_level_line(&after, &symbol).is_none())
            .then(|| format!("{old} defines `{whole}` ({file}:{line}), and {new} does not"))
    }

    /// A name may be made in many ways, so it must stand nowhere in the old release's source.
    fn never_defined(&self, error: &str) -> Option<String> {
        let Lack { module, symbol: Some(symbol) } = Lack::in_text(error)? else { return None };
        let (_, text) = self.old.module(&module)?;
        let may_borrow = ["import *", "__getattr__", "globals()", "sys.modules["]
            .iter()
            .any(|it| text.contains(it));
        let is_unknown = self.old.holding(&symbol).next().is_none()
            && !self.old.holds(&format!("{module}.{symbol}"));
        (is_unknown && !may_borrow).then(|| {
            format!(
                "{} has no `{module}.{symbol}` either: it is misspelt, or went earlier",
                self.old.version
            )
        })
    }

    /// A member that a class had, and that no class has now.
    fn lost_member(&self, error: &str) -> Option<String> {
        let lacks = pattern!(r"(?:type object )?'(\w+)' (?:object )?has no attribute '(\w+)'");
        let [class, member] = lacks.captures(error)?.extract().1;
        if lists(BUILT_IN_TYPES, class) {
            return None;
        }
        let is_member = |(_, it): &(&str, Definition)| it.class.is_some();
        let before: Vec<_> =
            definitions(&self.old, member)?.into_iter().filter(is_member).collect();
        let after: Vec<_> = definitions(&self.new, member)?.into_iter().filter(is_member).collect();
        let is_its = |(_, it): &&(&str, Definition)| it.class.as_deref() == Some(class);
        let (file, gone) = match before.iter().find(is_its) {
            Some(own) if !after.iter().any(|it| is_its(&it)) => own,
            // It may have been inherited.
            None if after.is_empty() && !definitions(&self.old, class)?.is_empty() => {
                before.first()?
            }
            _ => return None,
        };
        let (old, new, line) = (&self.old.version, &self.new.version, gone.lines.start());
        Some(format!("{old} defines `{}` ({file}:{line}), and {new} does not", qualified(gone)))
    }

    fn changed_signature(&self, error: &str) -> Option<String> {
        let refusal = pattern!(concat!(
            r"(?:(?<class>\w+)\.)?(?<name>\w+)\(\) (?:takes .*positional|",
            r"(?:got an unexpected keyword|got multiple values for|missing \d+ required \S+) arguments?:? '(?<parameter>\w+)')",
        ));
        let refusal = refusal.captures(error)?;
        let [class, parameter] = ["class", "parameter"].map(|it| Some(refusal.name(it)?.as_str()));
        // All that the refusal depends on: how one parameter is taken, or how many may be given.
        let shape = |definition: &Definition| {
            let Form::Function(parameters) = &definition.form else { return None };
            let mut taken = parameters.iter();
            Some(match parameter {
                Some(name) => (
                    taken.clone().find(|it| it.name == name).map(|it| usize::from(it.has_default)),
                    taken.any(|it| it.name.starts_with("**")),
                ),
                None => (
                    Some(taken.clone().take_while(|it| !it.name.starts_with('*')).count()),
                    taken.any(|it| {
                        it.name.starts_with('*') && it.name[1..].starts_with(char::is_alphabetic)
                    }),
                ),
            })
        };
        // Before Python 3.10 the message has no class, and then any class has an `__init__`.
        if class.is_none() && parameter.is_none() && refusal["name"].starts_with("__") {
            return None;
        }
        let before = definitions(&self.old, &refusal["name"])?;
        let after = definitions(&self.new, &refusal["name"])?;
        let (file, changed) = after.iter().find(|(_, now)| {
            let mut then = before.iter().filter(|(_, then)| then.class == now.class).peekable();
            let has_parameter = |it| shape(it).is_some_and(|(taken, _)| taken.is_some());
            class.is_none_or(|class| now.class.as_deref() == Some(class))
                && then.peek().is_some_and(|(_, then)| {
                    class.is_some() || has_parameter(then) || has_parameter(now)
                })
                && then.all(|(_, then)| shape(then) != shape(now))
        })?;
        let what =
            parameter.map_or("the parameters".to_owned(), |it| format!("the parameter `{it}`"));
        let (old, new, line) = (&self.old.version, &self.new.version, changed.lines.start());
        Some(format!(
            "{what} of `{}` changed from {old} to {new} ({file}:{line})",
            qualified(changed)
        ))
    }

    /// The innermost of its lines in the traceback.
    fn new_line(&self, case: &Case, clue: &Clue) -> Option<String> {
        let own = Owner::Package(self.package.clone());
        let frame = clue.symptom.frames.iter().rfind(|frame| case.owner(frame) == own)?;
        let line = frame.source.lines().next()?.trim();
        let (file, _) = self.new.holding(line).next()?;
        let (old, new) = (&self.old.version, &self.new.version);
        let is_new = self.old.holding(line).next().is_none();
        is_new.then(|| format!("its line that failed is in {new} ({file}), and not in {old}"))
    }

    /// Only the package that raised an error can have written its message.
    fn new_message(&self, case: &Case, clue: &Clue) -> Option<String> {
        let raiser = case.raising_frame(&clue.symptom).map(|(_, owner)| owner);
        if raiser.is_some_and(|owner| owner != Owner::Package(self.package.clone())) {
            return None;
        }
        let words: Vec<&str> = clue.symptom.message.split(' ').collect();
        let is_prose = |words: &&[&str]| {
            words.iter().all(|word| pattern!("^[A-Za-z][a-z-]*[.,:]?$").is_match(word))
        };
        let phrases = words.windows(PHRASE).filter(is_prose).take(MOST_PHRASES);
        let phrases: Vec<String> = phrases.map(|words| words.join(" ")).collect();
        // What Python itself says stands in no release, but in comments about it.
        let place = clue.symptom.place();
        if place.is_some_and(|it| {
            !it.source.is_empty() && !pattern!("raise|warn|assert").is_match(&it.source)
        }) {
            return None;
        }
        let (file, _) = phrases.iter().find_map(|phrase| self.new.holding(phrase).next())?;
        let was_there = phrases.iter().any(|phrase| self.old.holding(phrase).next().is_some());
        let (old, new) = (&self.old.version, &self.new.version);
        (!was_there).then(|| format!("the message is in {new} ({file}), and not in {old}"))
    }
}

fn top_level_line(outline: &Outline, name: &str) -> Option<usize> {
    let mut definitions = outline.definitions.iter();
    let defined = definitions.find(|it| it.name == name && it.class.is_none());
    let imported = || Some(outline.imports.iter().find(|it| it.bound == name)?.line);
    defined.map(|it| *it.lines.start()).or_else(imported)
}

/// `None` if the name is too common to tell.
fn definitions<'a>(sources: &'a Sources, name: &str) -> Option<Vec<(&'a str, Definition)>> {
    let files: Vec<(&str, &str)> = sources.holding(name).collect();
    let of_file = |&(file, text): &(&'a str, &str)| {
        let all = Outline::of(text).definitions.into_iter();
        all.filter(|it| it.name == name).map(|it| (file, it)).collect::<Vec<_>>()
    };
    (files.len() <= MOST_FILES).then(|| files.iter().flat_map(of_file).collect())
}

fn qualified(definition: &Definition) -> String {
    let class = definition.class.iter().map(|class| format!("{class}."));
    class.chain([definition.name.clone()]).collect()
}
