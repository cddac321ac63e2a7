//! What a log does not show of its packages, and the line that would complete it.

use std::collections::BTreeMap;

use crate::model::{Role, Section, Snapshot};
use crate::text::count;

/// A sentence for each kind of package of which `build` shows only part, in the sections that `matter`.
pub fn hints(build: &Snapshot, matters: impl Fn(&Section) -> bool) -> Vec<String> {
    let mut gaps: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for section in &build.sections {
        let is_lasting = section.role != Role::Throwaway && section.kind.is_package();
        if let Some(gap) = section.gap
            && is_lasting
            && matters(section)
        {
            let way = section.way_to_list();
            gaps.entry((section.kind, gap, way)).or_default().push(section.scope.name());
        }
    }
    let sentences = gaps.into_iter().map(|((kind, gap, way), scopes)| {
        let place = match scopes[..] {
            _ if build.sections_of(kind).count() == 1 => String::new(),
            [scope] => format!(" of `{scope}`"),
            _ => format!(" of {}", count(scopes.len(), "environment")),
        };
        let remedy = way.map(|way| format!(" To list them all, {way}.")).unwrap_or_default();
        format!(
            "The {}s{place} are only partly known, because {}.{remedy}",
            kind.noun,
            gap.reason()
        )
    });
    sentences.collect()
}
