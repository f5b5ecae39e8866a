//! The units that a study passed over.

use std::collections::BTreeMap;

use warmath::lab::choice::{LeftOut, Reason};

use crate::wording::listed;
use crate::{Cell, Page, Table};

pub(super) fn tables(units: &[LeftOut], page: &mut Page) {
    let words = |reason| match reason {
        Reason::Tower => ("they cannot move", "mobile=false"),
        Reason::Hero => ("they are heroes", "hero=true"),
        Reason::Summoned => ("they are summoned", "summoned=true"),
        Reason::Invulnerable => ("they are invulnerable", "invulnerable=true"),
        Reason::Unarmed => ("they cannot attack", "armed=false"),
        Reason::Creep => ("they are creeps or campaign units", "origin=other"),
        Reason::Worker => ("they are workers", "worker=true"),
        Reason::Unsold => ("no player can buy them", "sold=false"),
        Reason::Unpriced => ("they cost nothing", ""),
        Reason::NoTarget => ("they can attack none of the others", ""),
    };
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    units.iter().for_each(|unit| by_reason.entry(unit.reason).or_default().push(&unit.name));
    let rows = by_reason.into_iter().map(|(reason, names)| {
        let (why, filter) = words(reason);
        [
            Cell::count(names.len() as u64),
            Cell::text(why),
            Cell::text(filter),
            Cell::text(listed(names, 2)),
        ]
    });
    page.table(Table::new("Left out", ["Left out", "Because", "Filter for them", "Such as"], rows));
    let rows = units.iter().map(|it| [&it.id, &it.name, words(it.reason).0].map(Cell::text));
    page.details(Table::new("Units left out", ["id", "Unit", "Because"], rows));
}
