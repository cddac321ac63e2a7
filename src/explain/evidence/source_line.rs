//! The change's name is in the source line that raised.

use super::{Notes, Rule};

use crate::explain::Reason;

use crate::explain::case::Case;
use crate::explain::clue::{Clue, Role};
use crate::explain::mention::{self, Form, Mention};
use crate::explain::owner::Owner;
use crate::model::{Identity, Speaker, Symptom};
use crate::text::{clip, pattern};

pub fn weigh(case: &Case, clue: &Clue, notes: &mut Notes) {
    let symptom = &clue.symptom;
    if clue.role == Role::Wrapper {
        return;
    }
    // The line that raised, and the last line of each caller on the way there.
    let mut callee = None;
    for (depth, frame) in symptom.frames.iter().rev().enumerate().take(12) {
        let owner = case.owner(frame);
        let is_boundary = callee.replace(owner.clone()) != Some(owner.clone());
        if !is_boundary || (depth > 0 && symptom.speaker != Speaker::Exception) {
            continue;
        }
        let code = pattern!(r#""[^"]*"|'[^']*'|#.*"#).replace_all(&frame.source, "''");
        for mention in mention::find(case, &code) {
            let is_itself = matches!((&owner, &case.candidate(mention.id).identity),
                (Owner::Package(owner), Identity::Named(name)) if owner == name);
            let is_runtime = matches!(case.candidate(mention.id).identity, Identity::Runtime(_));
            let is_subject = is_subject(symptom, &mention);
            let rule = match mention.form {
                // Nearly every line uses the standard library.
                _ if is_itself || (!is_subject && (depth > 0 || is_runtime)) => continue,
                Form::Exact if is_subject => Rule::CalledInSource,
                Form::Exact | Form::Prose | Form::Advice => Rule::InSource,
                Form::Class => Rule::ClassInSource,
                Form::Part => continue,
            };
            let verb = if symptom.is_error() { "failed" } else { "is warned about" };
            let text = format!("the line that {verb} uses it: `{}`", clip(&frame.source, 80));
            notes.add_for(mention.id, rule, clue, Reason::in_new(text, frame.at));
        }
    }
}

/// Whether the message is about the expression that the name starts, and not about something
/// else on the line: `yaml.load(f)` for `load() missing 1 argument`, but not for `KeyError`.
pub fn is_subject(symptom: &Symptom, mention: &Mention) -> bool {
    let is_about_interface = match symptom.speaker {
        Speaker::Exception => {
            ["AttributeError", "TypeError"].contains(&symptom.class())
                || symptom.class().ends_with("Warning")
        }
        _ => true,
    };
    let message = &symptom.message;
    let quoted = pattern!(concat!(
        r"['`‘]([A-Za-z0-9_.:]+)(?:\(\))?['`’]|([A-Za-z0-9_.]+)\(\)|^([A-Za-z0-9_.]+) (?:is",
        r"|was|has) ",
    ));
    let subjects =
        quoted.captures_iter(message).filter_map(|found| found.iter().skip(1).flatten().next());
    let members = members(&mention.word, &mention.rest);
    let mut names = subjects.filter_map(|subject| subject.as_str().rsplit(['.', ':']).next());
    is_about_interface
        && !message.contains("'NoneType'")
        && names.any(|name| members.contains(&name))
}

/// The attributes and keyword arguments along `first.a(b, key=c).d`.
fn members<'a>(first: &'a str, rest: &'a str) -> Vec<&'a str> {
    let mut members: Vec<&str> = first.split('.').skip(1).collect();
    let mut depth = 0_usize;
    for token in
        pattern!(r"(?:\.|::)?[A-Za-z0-9_]+=?|.").find_iter(rest).map(|token| token.as_str())
    {
        match token {
            "(" | "[" => depth += 1,
            ")" | "]" if depth > 0 => depth -= 1,
            _ if depth == 0 && token.starts_with(['.', ':']) => {
                members.push(token.trim_matches(['.', ':']))
            }
            _ if depth == 0 => break,
            _ if depth == 1 => members.extend(token.strip_suffix('=')),
            _ => {}
        }
    }
    members
}
