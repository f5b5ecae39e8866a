use serde_json::{Map, Value};
use warmath::core::Sheet;
use warmath::core::roster::titles;
use warmath::core::table::flatten;
use warmath::{Checked, Definitions};

use crate::wording::counted;
use crate::{Cell, Page, Style, Table};

/// Up to this many units are shown in full, side by side.
const COMPARED: usize = 4;

/// What a list shows first, of the fields that its ruleset has.
const HEADLINE_FIELDS: [&str; 18] = [
    "race",
    "kind",
    "class",
    "level",
    "gold",
    "cost",
    "food",
    "hp",
    "max_hp",
    "armor",
    "defense",
    "weapon.damage",
    "weapon.attack",
    "weapon.cooldown",
    "weapon.range",
    "ac",
    "damage_type",
    "xp_worth",
];

pub(super) fn page(units: &[Sheet]) -> Page {
    let mut page = Page::new("Units", format!("{}.", counted(units.len(), "unit")));
    let fields: Vec<_> = units.iter().map(|unit| flatten(&unit.fields)).collect();
    if units.len() > COMPARED {
        let with_derived = |(unit, fields): (&Sheet, Map<String, Value>)| {
            let mut derived = unit.derived.clone();
            derived.retain(|key, _| HEADLINE_FIELDS.contains(&key.as_str()));
            derived.into_iter().chain(fields).collect()
        };
        page.table(list(units, &units.iter().zip(fields).map(with_derived).collect::<Vec<_>>()));
        page.note("Name up to four units to see all their fields.");
        return page;
    }
    page.verdict = units
        .iter()
        .map(|unit| format!("{} ({})", unit.name, unit.id))
        .collect::<Vec<_>>()
        .join(", ");
    let derived: Vec<_> = units.iter().map(|unit| flatten(&unit.derived)).collect();
    page.table(comparison("Field", units, &fields, Style::Given));
    page.table(comparison("Derived", units, &derived, Style::Rounded));
    page
}

pub(super) fn definitions(Definitions { section, definitions }: &Definitions) -> Page {
    /// Of their fields that differ, a list shows this many.
    const COLUMNS: usize = 6;
    let mut page =
        Page::new(section, format!("{} in `{section}`.", counted(definitions.len(), "definition")));
    let fields: Vec<_> = definitions.iter().map(|it| flatten(&it.fields)).collect();
    if definitions.len() <= COMPARED {
        let rows = keys(&fields)
            .into_iter()
            .map(|key| [Cell::text(key)].into_iter().chain(fields.iter().map(|it| cell(it, key))));
        let header = definitions.iter().map(|it| format!("{} ({})", it.name, it.id));
        page.table(Table::new("Fields", ["Field".into()].into_iter().chain(header), rows));
        return page;
    }
    let is_telling = |key: &&String| {
        fields.iter().any(|it| it.get(*key) != fields[0].get(*key))
            && fields.iter().all(|it| cell(it, key).to_string().len() <= 40)
    };
    let shown: Vec<_> = keys(&fields).into_iter().filter(is_telling).take(COLUMNS).collect();
    let rows = definitions.iter().zip(&fields).map(|(it, fields)| {
        [Cell::text(&it.id), Cell::text(&it.name)]
            .into_iter()
            .chain(shown.iter().map(|key| cell(fields, key)))
    });
    page.table(Table::new(
        section,
        ["id", "name"].into_iter().chain(shown.iter().map(|it| it.as_str())),
        rows,
    ));
    page.note("Name up to four to see all their fields.");
    page
}

fn keys(tables: &[Map<String, Value>]) -> Vec<&String> {
    let mut keys = Vec::new();
    for key in tables.iter().flat_map(Map::keys) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

fn cell(table: &Map<String, Value>, key: &str) -> Cell {
    table.get(key).map(Cell::value).into()
}

fn list(units: &[Sheet], fields: &[Map<String, Value>]) -> Table {
    const FEWEST_COLUMNS: usize = 7;
    const WIDEST_CELL: usize = 24;
    let is_short =
        |key: &&str| fields.iter().all(|unit| cell(unit, key).to_string().len() <= WIDEST_CELL);
    let all: Vec<_> = keys(fields).into_iter().map(String::as_str).filter(is_short).collect();
    let mut shown: Vec<_> = HEADLINE_FIELDS.into_iter().filter(|key| all.contains(key)).collect();
    let others = all.iter().filter(|key| !HEADLINE_FIELDS.contains(key));
    shown.extend(others.take(FEWEST_COLUMNS.saturating_sub(shown.len())));
    let rows = units.iter().zip(fields).map(|(unit, fields)| {
        let cells = shown.iter().map(|key| cell(fields, key));
        [Cell::text(&unit.id), Cell::text(&unit.name)].into_iter().chain(cells)
    });
    let titles = shown.iter().map(|key| key.trim_start_matches("weapon."));
    Table::new("Units", ["id", "name"].into_iter().chain(titles), rows)
}

fn comparison(title: &str, units: &[Sheet], fields: &[Map<String, Value>], style: Style) -> Table {
    let rows = keys(fields).into_iter().map(|key| {
        let cells = fields.iter().map(|unit| match cell(unit, key) {
            Cell::Number(number, _) => Cell::Number(number, style),
            other => other,
        });
        [Cell::text(key)].into_iter().chain(cells).collect::<Vec<_>>()
    });
    let filled = rows.filter(|row| row[1..].iter().any(|cell| *cell != Cell::Empty));
    let titles = titles(units.iter().map(|unit| (&*unit.id, &*unit.name)));
    Table::new(
        title,
        [title].into_iter().chain(units.iter().map(|unit| &*titles[&unit.id])),
        filled,
    )
}

pub(super) fn checked(checked: &Checked) -> Page {
    let total = checked.own_units + checked.own_definitions.values().sum::<usize>();
    if total + checked.expectations == 0 && checked.cast.is_none() {
        return Page::new("Check", "There is no definition, side or expectation to check.");
    }
    let mut contents = vec![counted(total, "definition")];
    if total > checked.own_units {
        let others = checked.own_definitions.iter().map(|(key, count)| format!("{key} {count}"));
        let parts = [format!("units {}", checked.own_units)].into_iter().chain(others);
        contents[0] += &format!(" ({})", parts.collect::<Vec<_>>().join(", "));
    }
    if let Some(cast) = &checked.cast {
        let units: u64 = cast.groups.iter().map(|group| u64::from(group.count)).sum();
        contents.insert(
            0,
            format!("{} on {}", counted(units, "unit"), counted(cast.sides.len(), "side")),
        );
    }
    contents
        .extend((checked.expectations > 0).then(|| counted(checked.expectations, "expectation")));
    Page::new("Check", format!("valid: {}", contents.join(", ")))
}
