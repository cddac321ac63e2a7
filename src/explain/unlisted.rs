//! An error may point at a package that neither input lists. That is a suspect, though no known change.

use std::borrow::Cow;

use super::contrast::Builds;
use super::expert::Experts;
use super::failure::Breakdown;
use crate::diff::Diff;
use crate::model::{Change, ChangeKind, Identity, Role, Scope, Side};

pub fn widen<'a>(
    diff: &'a Diff,
    builds: &Builds,
    breakdown: Option<&Breakdown>,
    experts: &Experts,
) -> Cow<'a, Diff> {
    let mut widened = Cow::Borrowed(diff);
    if let Some(error) = breakdown.and_then(|breakdown| breakdown.chain.first())
        && let Some((kind, name)) =
            experts.iter().find_map(|it| it.unlisted([builds.old, builds.new], error))
        && diff.of(kind, &name).next().is_none()
    {
        let changes = &mut widened.to_mut().changes;
        changes.push(Change {
            kind,
            how: ChangeKind::Unknown,
            old: Side::Unknown(None),
            new: Side::Unknown(None),
            scopes: vec![Scope::default()],
            role: Role::Main,
            thing: Identity::Named(name.clone()),
            repeats_package: false,
            name,
        });
        changes
            .sort_by(|a, b| (a.kind, !a.is_main(), &a.name).cmp(&(b.kind, !b.is_main(), &b.name)));
    }
    widened
}
