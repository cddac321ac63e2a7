//! A class that lacks a member, or refuses a call, belongs to a package that changed.

use super::vocabulary::{CLASSES, EVERYDAY_CLASSES, VERSIONED_ASSERTIONS, plugin_host};
use crate::ecosystem::python::python_name;
use crate::explain::expert::{Case, Clue, Id, Notes, Owner, Rule};
use crate::model::Speaker;
use crate::model::version::Bump;
use crate::text::{keys_listing, lists, pattern};

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    if symptom.speaker != Speaker::Exception {
        return;
    }
    let interface = pattern!(concat!(
        r"^(?:type object )?'([A-Za-z0-9_]+)' (?:object )?has no attribute",
        r"|^([A-Za-z0-9_]+)\.[A-Za-z0-9_]+\(\) (?:got an unexpected|missing [0-9]|takes )"
    ));
    let Some(found) = interface.captures(&symptom.message) else { return };
    let Some(class) = found.get(1).or(found.get(2)).map(|class| class.as_str()) else { return };
    weigh_test_case(case, clue, notes);
    weigh_mismatch(case, clue, class, notes);
    let packages = keys_listing(CLASSES, class).map(str::to_owned).chain([python_name(class)]);
    for id in packages.filter_map(|package| case.candidates.named(&package)) {
        let rule = if is_convincing(case, clue, class, id) {
            Rule::ClassInterface
        } else {
            Rule::NamesakeClass
        };
        let name = case.candidate(id).label();
        let text =
            format!("{} is about `{class}`, and {name} has a class of that name", clue.noun());
        notes.cite(id, rule, clue, text);
    }
}

/// A test class inherits its assertions from the standard library.
fn weigh_test_case(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(id) = case.candidates.runtime() else { return };
    if let Some(found) = pattern!("has no attribute '([A-Za-z_]+)'").captures(&clue.symptom.message)
        && lists(VERSIONED_ASSERTIONS, &found[1])
    {
        notes.cite(
            id,
            Rule::InheritedFromRuntime,
            clue,
            format!("`{}` belongs to its `unittest`", &found[1]),
        );
    }
}

/// Two packages no longer fit each other, and only one of them moved.
fn weigh_mismatch(case: &Case, clue: &Clue, class: &str, notes: &mut Notes) {
    let Some((_, Owner::Package(user))) = case.raising_frame(&clue.symptom) else { return };
    let maker =
        pattern!("^[A-Z][a-z]+").find(class).map(|word| case.modules.suppliers(word.as_str()));
    let mismatch = match (case.candidates.named(&user), maker.and_then(<[_]>::first)) {
        (Some(id), Some(maker)) if case.candidates.named(maker).is_none() => Some((
            id,
            Rule::CallerMoved,
            format!("its code no longer fits `{class}` of {maker}, which did not change"),
        )),
        (None, _) if class.starts_with(char::is_uppercase) && class != "NoneType" => {
            let host = plugin_host(&user).and_then(|host| case.candidates.named(host));
            let host = host.filter(|id| case.candidate(*id).change().bump() == Some(Bump::Major));
            host.map(|id| {
                (
                    id,
                    Rule::PluginLeftBehind,
                    format!("its plugin {user} did not change, and no longer fits `{class}`"),
                )
            })
        }
        _ => None,
    };
    if let Some((id, rule, text)) = mismatch {
        notes.cite(id, rule, clue, text);
    }
}

/// The class must be that package's and no namesake, and the caller must not simply be wrong.
fn is_convincing(case: &Case, clue: &Clue, class: &str, id: Id) -> bool {
    let change = case.candidate(id).change();
    let package = Owner::Package(change.name.clone());
    let owners: Vec<Owner> = clue.symptom.frames.iter().map(|f| case.owner(f)).collect();
    let caller = owners
        .iter()
        .rfind(|owner| matches!(owner, Owner::Package(_) | Owner::Project) && **owner != package);
    let is_its_class = !lists(EVERYDAY_CLASSES, class) || owners.last() == Some(&package);
    let caller_is_settled =
        matches!(caller, Some(Owner::Package(_))) || case.contrast.same_commit() == Some(true);
    is_its_class && (caller_is_settled || change.bump() == Some(Bump::Major))
}
