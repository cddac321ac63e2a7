//! Which built targets meet a required one.

use crate::model::{Answer, Fact, Section, TargetCode};
use crate::text::clip;

/// The modes in which an AMD GPU can be. Code that names neither sign of a feature runs in both.
const MODES: [[&str; 2]; 4] = [
    ["sramecc+", "xnack+"],
    ["sramecc+", "xnack-"],
    ["sramecc-", "xnack+"],
    ["sramecc-", "xnack-"],
];
const LIST_WIDTH: usize = 200;

/// A target is met if there is machine code for every mode that its name leaves open.
pub fn target(section: &Section, wanted: &str) -> Answer {
    let wanted = wanted.to_ascii_lowercase();
    let related =
        section.present().filter(|(name, _)| runs_on(processor(name), processor(&wanted)));
    let (ptx, machine): (Vec<(&str, &Fact)>, Vec<_>) =
        related.partition(|(_, fact)| fact.package.code == Some(TargetCode::Ptx));
    let modes: Vec<_> = MODES.iter().filter(|mode| fits(&wanted, mode)).collect();
    let is_built = |mode: &&[&str; 2]| machine.iter().any(|(name, _)| fits(name, mode));
    if !modes.is_empty() && modes.iter().all(is_built) {
        return Answer::Yes;
    }
    if let Some((_, fact)) = ptx.first() {
        return Answer::No("PTX only, with no machine code".to_owned(), fact.at);
    }
    let built: Vec<&str> = section.present().map(|(name, _)| name).collect();
    let built = if built.is_empty() { "no target".to_owned() } else { built.join(", ") };
    Answer::unlisted(section, format!("missing from a build for {}", clip(&built, LIST_WIDTH)))
}

fn processor(target: &str) -> &str {
    target.split(':').next().unwrap_or(target)
}

/// `sm_90a` and `sm_100f` are made for the GPUs that `sm_90` and `sm_100` name.
fn runs_on(built: &str, wanted: &str) -> bool {
    built == wanted || (built.starts_with("sm_") && built.strip_suffix(['a', 'f']) == Some(wanted))
}

fn fits(target: &str, mode: &[&str; 2]) -> bool {
    target.split(':').skip(1).all(|feature| mode.contains(&feature))
}
