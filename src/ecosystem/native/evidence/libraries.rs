//! Follows an error to the library whose header, declaration or file it is about.

use super::toolchain::{self, warning_flag};
use super::usage::{self, Requests};
use super::{options, owners};
use crate::ecosystem::native::catalogue::HEADERS;
use crate::ecosystem::native::names::{self, CUDA, HIP, HOST_COMPILER, SYSROOT};
use crate::explain::expert::{Case, Clue, Id, Notes, Reason, Role, Rule};
use crate::model::version::Bump;
use crate::model::{ChangeKind, Identity, Speaker, Symptom};
use crate::text::{base_name, hyphenated, keys_listing, pattern};

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    missing(case, clue, notes);
    if !usage::is_native(case) {
        return;
    }
    removed(case, clue, notes);
    if clue.role == Role::Main && clue.symptom.is_error() {
        interface(case, clue, notes);
        includer(case, clue, notes);
        system_name(case, clue, notes);
        unowned(case, clue, notes);
    }
}

/// Whether an error says that a declaration is missing or does not fit, as after a change of headers.
pub fn is_about_declaration(symptom: &Symptom) -> bool {
    let wording = pattern!(concat!(
        "not (?:been )?declared|undeclared|implicit declaration|no member|not a member|no type named",
        "|does not name a|unknown type|incomplete|undefined|storage size|too (?:few|many) arguments",
        "|no match|cannot convert|could not convert|invalid conversion|incompatible|No such file",
        "|file not found|is private|is protected|deleted function|abstract|override|conflicting",
        "|requires [0-9]+ arguments|passed [0-9]+ arguments|not a structure|is ambiguous|deprecated",
    ));
    wording.is_match(&symptom.message)
}

/// A header, library or program that cannot be found.
fn missing(case: &Case, clue: &Clue, notes: &mut Notes) {
    let lacking = pattern!(concat!(
        r"Could NOT find ([^ ]+)|(?:provided by|for package) \x22([^\x22]+)\x22",
        r"|[Pp]ackage '([^']+)'.* not found",
        r"|No package '([^']+)' found|[Dd]ependency \x22?([^ \x22]+)\x22? (?:not found|found: NO)",
        r"|(?:cannot find|unable to find library|library not found for) -l([^ :]+)",
        r"|([^ :/]+)\.so[.0-9]*: cannot open shared|([^ :]+): command not found",
        r"|^'?([^ ':]+\.h[a-z]*)(?:: No such file|' file not found)",
        r"|(?:No such file|cannot be read|does not exist)[^/]*/[^ ]*/include/([^ \x22]+)",
        r"|/include/([^ \x22]+)\x22? (?:cannot be read|does not exist)",
    ));
    let text = clue.text();
    let Some(found) = lacking.captures(&text) else { return };
    let Some(name) = found.iter().skip(1).flatten().next().map(|name| name.as_str()) else {
        return;
    };
    let head = name.split(['/', '.']).next().unwrap_or_default();
    let stem = names::stem(head);
    let as_library = names::stem(&format!("lib{head}"));
    let others = keys_listing(HEADERS, &stem).map(str::to_owned);
    let names = [hyphenated(head), stem.clone(), as_library].into_iter().chain(others);
    let mut things = names.map(Identity::Named).chain(owners::toolchain(case, &stem));
    let found = things.find_map(|thing| case.candidates.find_any(&thing));
    // Where the new log does not show it, the error is what says that it went.
    let moved = |id: &Id| {
        case.candidate(*id).is_known() || case.candidate(*id).change().old.present().is_some()
    };
    let by_header = || name.contains(".h").then(|| owners::of_header(case, name))?;
    if let Some(id) = found.filter(moved).or_else(by_header) {
        let text = format!("{} is that `{name}` cannot be found", clue.noun());
        notes.cite(id, Rule::MissingFile, clue, text);
    }
}

/// A project says in its own words that it lacks something, and a package of that name went.
fn removed(case: &Case, clue: &Clue, notes: &mut Notes) {
    let lacks = pattern!(concat!(
        "(?i-u:not found|(?:not|n't|unable to|failed to) (?:find|locate)|no such file|is required",
        "|is missing|please install)",
    ));
    let message = &clue.symptom.message;
    if clue.symptom.speaker == Speaker::Compiler || !lacks.is_match(message) {
        return;
    }
    let requests = Requests::of(case);
    for word in message.split(|c: char| !c.is_ascii_alphanumeric() && c != '-') {
        let Some(id) = owners::library(case, word) else { continue };
        let thing = case.candidate(id);
        if thing.change().how == ChangeKind::Removed && requests.has(thing) {
            let text = format!("{} is that `{word}` cannot be found", clue.noun());
            notes.cite(id, Rule::MissingFile, clue, text);
        }
    }
}

/// The source is as it was, and no longer compiles in or against a library's header.
fn interface(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    let Some((place, declarations)) = symptom.frames.split_last() else { return };
    let compiler = case.candidates.find(&HOST_COMPILER).map(|id| case.candidate(id).change().how);
    let has_rival = warning_flag(symptom).is_some()
        || symptom.message.starts_with("#error")
        || compiler.is_some_and(|how| how != ChangeKind::Upgraded)
        || toolchain::lacks_standard_header(clue)
        || options::standard_moved(case);
    if symptom.speaker != Speaker::Compiler || !usage::is_same_source(case) || has_rival {
        return;
    }
    let owner = |path: &str| {
        let id = owners::is_installed(case, path).then(|| owners::of_file(case, path))??;
        let has_moved = case.candidate(id).change().bump().is_some_and(|it| it != Bump::Patch);
        has_moved.then_some((id, case.candidate(id).identity))
    };
    let is_library = |it: &Identity| matches!(it, Identity::Named(_)) || [CUDA, HIP].contains(it);
    if let Some((id, _)) = owner(&place.path).filter(|(_, it)| is_library(it)) {
        let text = format!("the same source no longer compiles with its {}", place.file_name());
        return notes.cite(id, Rule::HeaderFails, clue, text);
    }
    let misfit = pattern!(concat!(
        "too (?:few|many) arguments|(?:requires|passed) [0-9]+ arguments|no matching (?:member )?function",
        "|is (?:private|protected)|deleted function|incomplete type|cannot convert|invalid conversion",
    ));
    let clash =
        pattern!("conflicting (?:types|decl)|follows non-static|redefinition|redeclar|ambiguating");
    let mut declarers = declarations.iter().filter_map(|note| Some((owner(&note.path)?, note)));
    let Some(((id, identity), note)) = declarers.next() else { return };
    let fits = (is_library(identity) && misfit.is_match(&symptom.message))
        || ((is_library(identity) || *identity == SYSROOT) && clash.is_match(&symptom.message));
    if fits && declarers.all(|((other, _), _)| other == id) {
        let text = format!("the same source no longer fits what its {} declares", note.file_name());
        notes.add_for(id, Rule::DeclarationMoved, clue, Reason::in_new(text, note.at));
    }
}

/// The error is in an installed header, which another library's header included or instantiated.
fn includer(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some((step, place)) = case.step().zip(clue.symptom.place()) else { return };
    if clue.symptom.speaker != Speaker::Compiler || !owners::is_installed(case, &place.path) {
        return;
    }
    let context = pattern!(concat!(
        "^ *(?:In file included )?from ([^ ]+?):[0-9]+[:,]",
        "|^([^ ]+?):(?:[0-9]+:[0-9]+: +(?:recursively )?required| In )",
    ));
    let before = step.tail.iter().rev().skip_while(|line| line.at >= clue.symptom.at);
    let chain = before.map_while(|line| {
        let found = context.captures(&line.text)?;
        Some((found.get(1).or(found.get(2))?.as_str(), line.at))
    });
    let own = owners::of_file(case, &place.path);
    let mut owned = chain.filter_map(|(path, at)| Some((owners::of_file(case, path)?, path, at)));
    if let Some((id, path, at)) = owned.find(|(id, ..)| Some(*id) != own) {
        let text = format!("its {} brings in the header that fails", base_name(path));
        notes.add_for(id, Rule::IncludingHeader, clue, Reason::in_new(text, at));
    }
}

/// A name of the C library is missing.
fn system_name(case: &Case, clue: &Clue, notes: &mut Notes) {
    let Some(id) = case.candidates.find(&SYSROOT) else { return };
    let symptom = &clue.symptom;
    let source = symptom.place().map_or("", |place| &place.source);
    let mut macros = pattern!("[A-Za-z0-9_]+").find_iter(source).map(|word| word.as_str());
    if let Some(name) = macros.find(|it| !it.contains(char::is_lowercase) && owners::is_systems(it))
    {
        let text = format!("the line that failed uses `{name}`, which comes from the C library");
        notes.cite(id, Rule::SystemName, clue, text);
    }
    let subject = pattern!("(?:['‘`\x22]|symbol: )([A-Za-z0-9_]+)(@+GLIBC_)?");
    let Some(found) = subject.captures(&symptom.message) else { return };
    let name = &found[1];
    let is_linkers = symptom.speaker == Speaker::Linker;
    if !is_about_declaration(symptom) || !(is_linkers || symptom.speaker == Speaker::Compiler) {
        return;
    }
    if owners::is_systems(name) || found.get(2).is_some() {
        let is_sure = is_linkers && usage::is_same_source(case);
        let rule = if is_sure { Rule::SystemSymbol } else { Rule::SystemName };
        notes.cite(id, rule, clue, format!("`{name}` comes from the C library"));
    } else if usage::is_same_source(case) {
        notes.cite(
            id,
            Rule::UsedLibrary,
            clue,
            "the error is about a declaration, and it brings headers",
        );
    }
}

/// Whichever library the error is about, it is one of those that the build asks for.
fn unowned(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    let is_foreign = symptom.place().is_some_and(|it| owners::is_installed(case, &it.path));
    let is_compiled = matches!(symptom.speaker, Speaker::Compiler | Speaker::Linker);
    let requests = Requests::of(case);
    for (id, thing) in case.candidates.known().filter(|(_, thing)| requests.uses(thing)) {
        if is_compiled && (is_foreign || is_about_declaration(symptom)) {
            let text = "the error is about a declaration, and it brings headers";
            notes.cite(id, Rule::UsedLibrary, clue, text);
        }
        if requests.seeks(thing) {
            let reason =
                Reason::new("the build is configured with it", None, thing.change().new.at());
            notes.add(id, Rule::LookedFor, reason);
        }
    }
}
