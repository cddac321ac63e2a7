//! An error may point at packages that neither input lists. They are suspects, though no known change.

use std::borrow::Cow;

use super::contrast::Builds;
use super::expert::Experts;
use super::failure::Breakdown;
use crate::diff::Diff;
use crate::model::{Change, ChangeKind, Fact, Identity, Kind, Location, Role, Scope, Side, Value};

pub struct Unlisted {
    pub kind: Kind,
    pub name: String,
    /// The line that shows it to be installed, if one does.
    pub seen_at: Option<Location>,
}

pub fn widen<'a>(
    diff: &'a Diff,
    builds: &Builds,
    breakdown: Option<&Breakdown>,
    experts: &Experts,
) -> Cow<'a, Diff> {
    let mut widened = Cow::Borrowed(diff);
    let Some(error) = breakdown.and_then(|breakdown| breakdown.chain.first()) else {
        return widened;
    };
    for Unlisted { kind, name, seen_at } in
        experts.iter().flat_map(|it| it.unlisted([builds.old, builds.new], error))
    {
        if widened.of(kind, &name).next().is_some() {
            continue;
        }
        let seen = |at| Side::Known(Fact::new(Value::Present, Some(at)));
        let changes = &mut widened.to_mut().changes;
        changes.push(Change {
            kind,
            how: ChangeKind::Unknown,
            old: Side::Unknown(None),
            new: seen_at.map_or(Side::Unknown(None), seen),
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
