//! Changing a unit without changing those that have it as their `base`.

use warmath_core::{Change, Model, Parameter, Path, Problems};

use crate::prices::market::Market;

/// The market's model with these values, where any other unit of the market that would inherit one keeps its own.
pub(super) fn apart(market: &Market, moves: &[(Parameter, f64)]) -> Result<Model, Problems> {
    let before = &market.model;
    let after = before.with(moves.iter().map(|(it, to)| (Path::parse(&it.path), it.at(*to))))?;
    let fields = |model: &Model, id: &str| model.section("units").map(|it| it.fields(id));
    let ids =
        market.units.iter().flat_map(|it| it.sheet.traits.bought_as.iter().chain([&it.sheet.id]));
    let changed = ids.filter(|id| fields(before, id) != fields(&after, id));
    let inherited = changed.flat_map(|id| before.parameters_of("units", id)).filter(|it| {
        moves.iter().any(|(moved, _)| moved.field == it.field)
            && moves.iter().all(|(moved, _)| moved.path != it.path)
    });
    let kept: Vec<_> = inherited.map(|it| (Path::parse(&it.path), it.value)).collect();
    if kept.is_empty() { Ok(after) } else { after.with(kept) }
}

/// What must be written beside `changes` to get from `before` to `after`.
pub(super) fn kept(
    before: &Model,
    changes: &[Change],
    after: &Model,
) -> Result<Vec<Change>, Problems> {
    let followed =
        before.with(changes.iter().map(|it| (Path::parse(&it.path), it.after.clone())))?;
    Ok(followed.changes_to(after))
}
