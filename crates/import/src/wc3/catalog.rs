//! The parsed layers, seen object by object: a map's change, else a table cell, else profile text.

use std::borrow::Cow;
use std::fmt::{self, Display};

use rustc_hash::FxHashMap;
use warmath_core::Problem;

use super::field::{self, Field, Layout};
use super::format::objects::{Change, Edit, ObjectFile, Value};
use super::format::profile::{self, Profile, Section};
use super::format::slk::{Row, Table};
use super::format::strings::Strings;
use super::layers::{Layer, Layers};
use super::project;
use super::source::{File, unreadable};

/// The most objects of one kind.
pub const MOST_OBJECTS: usize = 50_000;
/// The levels that a table has columns for. Later ones copy the last.
pub const TABLE_LEVELS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unit,
    Ability,
    Item,
    Upgrade,
    Destructable,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::Unit, Self::Ability, Self::Item, Self::Upgrade, Self::Destructable];

    /// The first one lists the objects.
    pub fn tables(self) -> &'static [&'static str] {
        match self {
            Self::Unit => {
                &["UnitBalance.slk", "UnitWeapons.slk", "UnitData.slk", "UnitAbilities.slk"]
            }
            Self::Ability => &["AbilityData.slk"],
            Self::Item => &["ItemData.slk"],
            Self::Upgrade => &["UpgradeData.slk"],
            Self::Destructable => &["DestructableData.slk"],
        }
    }

    /// The kind that a scenario defines under this key.
    pub fn of_section(key: &str) -> Option<Self> {
        let keys = ["units", "abilities", "items", "upgrades", "destructables"];
        Self::ALL.into_iter().find(|&kind| keys[kind as usize] == key)
    }

    pub fn extension(self) -> &'static str {
        ["w3u", "w3a", "w3t", "w3q", "w3b"][self as usize]
    }
}

impl Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["unit", "ability", "item", "upgrade", "destructable"][*self as usize])
    }
}

#[derive(Default)]
pub struct Catalog<'a> {
    shelves: [Shelf<'a>; 5],
    profile: Profile<'a>,
    /// One for each file, since each may spell `[Misc]` in its own letter case.
    constants: Vec<Profile<'a>>,
    editor_strings: Profile<'a>,
    map_strings: Strings<'a>,
    pub warnings: Vec<Problem>,
}

/// The objects of one kind.
#[derive(Default)]
struct Shelf<'a> {
    tables: Vec<Table<'a>>,
    /// The game's table, where the map replaces the one that lists the objects.
    hidden: Option<Table<'a>>,
    /// Those of the tables, then the map's custom ones.
    ids: Vec<String>,
    edits: FxHashMap<String, Edits<'a>>,
}

struct Edits<'a> {
    base: String,
    /// By field, then level; the last of equals wins.
    changes: Vec<Change<'a>>,
}

impl<'a> Catalog<'a> {
    pub fn parse(layers: &'a Layers) -> Result<Self, Problem> {
        let mut catalog = Self::default();
        for layer in &layers.tables {
            let table = Table::parse(&layer.file.contents).map_err(|cause| blame(layer, cause))?;
            let shelf = &mut catalog.shelves[layer.kind as usize];
            if shelf.tables.is_empty() {
                let mut seen = rustc_hash::FxHashSet::default();
                shelf.ids = table.ids().filter(|id| seen.insert(*id)).map(String::from).collect();
            }
            shelf.tables.push(table);
            shelf.check_size(layer)?;
        }
        for layer in &layers.hidden_tables {
            let table = Table::parse(&layer.file.contents).map_err(|cause| blame(layer, cause))?;
            catalog.shelves[layer.kind as usize].hidden = Some(table);
        }
        let shared_strings = Strings::parse(&layers.shared_strings).unwrap_or_default();
        for layer in &layers.shared_objects {
            let mut edits = catalog.parse_objects(layer)?;
            // A campaign numbers its texts apart from each of its maps.
            for change in edits.iter_mut().flat_map(|edit| &mut edit.changes) {
                if let Value::Text(Cow::Borrowed(text)) = &mut change.value {
                    *text = shared_strings.resolve(text);
                }
            }
            catalog.add_edits(layer, edits)?;
        }
        for layer in &layers.objects {
            let edits = catalog.parse_objects(layer)?;
            catalog.add_edits(layer, edits)?;
        }
        for layer in &layers.project_tables {
            let edits = project::edits(&layer.file.contents, layer.kind);
            catalog.add_edits(layer, edits.map_err(|cause| blame(layer, cause))?)?;
        }
        for shelf in &mut catalog.shelves {
            for edits in shelf.edits.values_mut() {
                edits.changes.sort_by_key(|change| (change.field, change.level));
            }
        }
        catalog.profile = profile_of(&layers.profiles)?;
        catalog.constants = layers.constants.chunks(1).map(profile_of).collect::<Result<_, _>>()?;
        catalog.editor_strings = profile_of(layers.editor_strings.as_slice())?;
        catalog.map_strings = Strings::parse(&layers.map_strings).unwrap_or_default();
        Ok(catalog)
    }

    fn parse_objects(&mut self, layer: &'a Layer<Vec<u8>>) -> Result<Vec<Edit<'a>>, Problem> {
        /// Editors leave a few bytes; more suggests that a count is wrong.
        const USUAL_UNREAD: usize = 24;
        let file = ObjectFile::parse(&layer.file.contents, layer.kind.extension())
            .map_err(|cause| blame(layer, cause))?;
        if file.unread > USUAL_UNREAD {
            let (place, unread) = (&layer.file.place, file.unread);
            let message = format!("{place} has {unread} bytes after its last object");
            self.warnings.push(Problem::new(message).at("map").help("it may be damaged"));
        }
        Ok(file.edits)
    }

    fn add_edits<T>(&mut self, layer: &Layer<T>, edits: Vec<Edit<'a>>) -> Result<(), Problem> {
        for edit in edits {
            // Reign of Chaos keeps items in the unit file.
            let has_base = |kind: Kind| self.shelves[kind as usize].lists(&edit.base);
            let is_item = layer.kind == Kind::Unit && !has_base(Kind::Unit) && has_base(Kind::Item);
            let shelf = &mut self.shelves[if is_item { Kind::Item } else { layer.kind } as usize];
            let is_listed = shelf.lists(&edit.id);
            let edits = shelf.edits.entry(edit.id).or_insert_with_key(|id| {
                shelf.ids.extend((!is_listed).then(|| id.clone()));
                Edits { base: edit.base, changes: Vec::new() }
            });
            edits.changes.extend(edit.changes.into_iter().map(|change| Change {
                field: common_field(layer.kind, change.field, change.column),
                level: change.level.max(1),
                ..change
            }));
            shelf.check_size(layer)?;
        }
        Ok(())
    }

    pub fn objects(&self, kind: Kind) -> impl Iterator<Item = Object<'_>> {
        self.shelves[kind as usize].ids.iter().map(move |id| self.view(kind, id))
    }

    pub fn object(&self, kind: Kind, id: &str) -> Option<Object<'_>> {
        self.shelves[kind as usize].ids.iter().find(|it| *it == id).map(|id| self.view(kind, id))
    }

    fn view<'s>(&'s self, kind: Kind, id: &'s str) -> Object<'s> {
        let shelf = &self.shelves[kind as usize];
        let edits = shelf.edits.get(id);
        let base = edits.map_or(id, |edits| &edits.base);
        let is_new =
            id != base || shelf.hidden.as_ref().is_some_and(|table| table.row(id).is_none());
        Object {
            id,
            base,
            rows: shelf.tables.iter().filter_map(|table| table.row(base)).collect(),
            section: self.profile.section(base),
            changes: edits.map_or(&[], |edits| &edits.changes),
            is_from_map: edits.is_some() || is_new,
            is_new,
            catalog: self,
        }
    }

    /// The values of a `[Misc]` key, from the one in force to the game's own. It holds only numbers, so `;` or
    /// ` #` can only start a comment.
    pub fn constant(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.constants.iter().filter_map(move |file| {
            let value = file.section("Misc")?.get(key)?;
            let comment = value.find(';').into_iter().chain(value.find(" #")).min();
            Some(value[..comment.unwrap_or(value.len())].trim_ascii().trim_matches('"'))
        })
    }
}

impl Shelf<'_> {
    fn lists(&self, id: &str) -> bool {
        self.tables.first().is_some_and(|table| table.row(id).is_some())
    }

    fn check_size<T>(&self, layer: &Layer<T>) -> Result<(), Problem> {
        if self.ids.len() > MOST_OBJECTS {
            return Err(blame(layer, format!("it passes the limit of {MOST_OBJECTS} objects")));
        }
        Ok(())
    }
}

fn profile_of(files: &[File<String>]) -> Result<Profile<'_>, Problem> {
    let mut profile = Profile::default();
    for file in files {
        profile.add(&file.contents).map_err(|cause| unreadable(&file.place, cause))?;
    }
    Ok(profile)
}

fn blame<T>(layer: &Layer<T>, cause: String) -> Problem {
    unreadable(&layer.file.place, cause).at(if layer.is_from_map { "map" } else { "game" })
}

/// Abilities each have their own ids for the same columns.
pub fn common_field(kind: Kind, id: [u8; 4], column: u32) -> [u8; 4] {
    const UNIT_FIELDS: &[u8] = b"Hwe1Emeu\
        Uin4Osf1EfnuApluBtl1Cha1ent1GyduLoa1RaiuStauIobuIbl1Ndc2Nsl1Chl1UlsuNbauNtouEsvu\
        coauexhuhwduimouipmuIgluNdouNsyuNfyuNvcu";
    match (&id, column) {
        _ if kind != Kind::Ability => id,
        (field, _) if UNIT_FIELDS.as_chunks().0.contains(field) => field::UNIT.id,
        (b"Rpb6" | b"Npa6", _) => field::CAST_TIME.id,
        ([b'a', .., b'a'..=b'z'], _) => id,
        (_, column @ 1..=10) => field::DATA[column as usize - 1].id,
        _ => id,
    }
}

pub struct Object<'a> {
    pub id: &'a str,
    /// The stock object that this one starts from, which may be itself.
    pub base: &'a str,
    /// The map's object files make or change it, or only the map's own tables have it.
    pub is_from_map: bool,
    /// The game's own tables do not have it.
    pub is_new: bool,
    rows: Vec<Row<'a>>,
    section: Option<&'a Section<'a>>,
    changes: &'a [Change<'a>],
    catalog: &'a Catalog<'a>,
}

impl<'a> Object<'a> {
    /// How many of its kind's tables have a row for its base.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Whether the map's object files give this field a value.
    pub fn changes(&self, field: Field) -> bool {
        !self.changes_of(field).is_empty()
    }

    /// The value of a field. A list in profile text that is too short repeats its last item.
    pub fn get(&self, field: Field) -> Cell<'a> {
        let stock = |name: &str| match field.layout {
            Layout::First | Layout::Listed => {
                profile::items(self.section?.get(name)?).take(field.slot + 1).last().map(Cell::text)
            }
            _ => self.table_cell(name).or_else(|| self.section?.get(name).map(Cell::text)),
        };
        let changed = self.changes_of(field).last().map(|change| self.cell(change));
        changed.or_else(|| field.with_column(None, stock)).unwrap_or_default()
    }

    /// The items of a list. A profile key that is given again continues it, as stock `Researches` do.
    pub fn list(&self, field: Field) -> impl Iterator<Item = &'a str> {
        let changed = self.changes_of(field).last().map(|change| self.cell(change));
        let whole = changed.or_else(|| field.with_column(None, |name| self.table_cell(name)));
        let section = self.section.filter(|_| whole.is_none());
        let parts = section.into_iter().flat_map(move |section| section.all(field.column));
        whole.into_iter().chain(parts.map(Cell::text)).flat_map(Cell::items)
    }

    /// A levelled field, from level 1 until it stops changing or reaches `levels`.
    pub fn levels(&self, field: Field, levels: u32) -> Vec<Cell<'a>> {
        let changes = self.changes_of(field);
        let last_changed = changes.last().map_or(0, |change| change.level);
        let mut cells = Vec::new();
        for level in 1..=levels.min(TABLE_LEVELS.max(last_changed.saturating_add(1))) {
            cells.push(match level {
                ..=TABLE_LEVELS => {
                    field.with_column(Some(level), |name| self.table_cell(name)).unwrap_or_default()
                }
                _ => cells[TABLE_LEVELS as usize - 1],
            });
        }
        for change in changes {
            if let Some(cell) = cells.get_mut(change.level as usize - 1) {
                *cell = self.cell(change);
            }
        }
        cells
    }

    /// Its name as players see it, if it has one.
    pub fn name(&self, field: Field) -> Option<String> {
        let first_level = self.changes_of(field).iter().rfind(|change| change.level == 1);
        let name_in = |section: Option<&Section<'a>>| {
            profile::items(section?.get("name")?).next().map(Cell::text)
        };
        let name = (first_level.map(|change| self.cell(change)))
            .or_else(|| name_in(self.section))
            .or_else(|| self.table_cell("name"))
            // An ability without a name of its own goes by its base code's.
            .or_else(|| {
                name_in(self.catalog.profile.section(self.table_cell("code")?.as_text()))
            })?;
        let name = self.catalog.map_strings.resolve(name.as_text());
        let editor_strings = self.catalog.editor_strings.section("WorldEditStrings");
        let name = if name.starts_with("WESTRING_") {
            editor_strings?.get(name)?.trim_matches('"')
        } else {
            name
        };
        Some(displayed(name)).filter(|name| !name.is_empty())
    }

    /// Whether it is the map that gives it this field.
    pub fn has_own(&self, field: Field) -> bool {
        self.is_new || !self.changes_of(field).is_empty()
    }

    pub fn table_cell(&self, column: &str) -> Option<Cell<'a>> {
        self.rows.iter().find_map(|row| row.get(column)).map(Cell::text)
    }

    fn changes_of(&self, field: Field) -> &'a [Change<'a>] {
        let start = self.changes.partition_point(|change| change.field < field.id);
        let changes = &self.changes[start..];
        &changes[..changes.partition_point(|change| change.field == field.id)]
    }

    fn cell(&self, change: &'a Change<'a>) -> Cell<'a> {
        match &change.value {
            Value::Whole(whole) => Cell::Number((*whole).into()),
            Value::Real(real) => Cell::Number(intended(*real)),
            Value::Text(text) => Cell::text(self.catalog.map_strings.resolve(text)),
        }
    }
}

/// The editor's floats are a little off, as in 2.1000001; it shows at most six digits that count.
fn intended(real: f32) -> f64 {
    let real = f64::from(real);
    let whole_digits = (0..7).take_while(|&digits| real.abs() >= 10f64.powi(digits)).count();
    let scale = 10f64.powi((6 - whole_digits as i32).max(0));
    (real * scale).round() / scale
}

/// The start of a text, without colour codes, line breaks or control characters.
pub fn displayed(text: &str) -> String {
    const LONGEST: usize = 400;
    let mut pieces = text[..text.floor_char_boundary(LONGEST)].split('|');
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (gap, rest) = match piece.as_bytes() {
            [b'c' | b'C', ..] if piece.is_char_boundary(9) => ("", &piece[9..]),
            [b'r' | b'R', ..] => ("", &piece[1..]),
            [b'n' | b'N', ..] => (" ", &piece[1..]),
            _ => ("|", piece),
        };
        plain.extend([gap, rest]);
    }
    let words = plain.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Cell<'a> {
    #[default]
    Empty,
    Number(f64),
    Text(&'a str),
}

impl<'a> Cell<'a> {
    pub fn text(text: &'a str) -> Self {
        match text.trim_ascii() {
            "" | "-" | "_" | "." => Self::Empty,
            text => Self::Text(text),
        }
    }

    /// `None` if it holds anything but a finite number. An empty cell is 0.
    pub fn as_number(self) -> Option<f64> {
        let number = match self {
            Self::Empty | Self::Text("FALSE") => 0.0,
            Self::Text("TRUE") => 1.0,
            Self::Number(number) => number,
            Self::Text(text) => text.parse().ok()?,
        };
        Some(number).filter(|number| number.is_finite())
    }

    pub fn as_text(self) -> &'a str {
        match self {
            Self::Text(text) => text,
            _ => "",
        }
    }

    /// The items of a comma-separated list.
    pub fn items(self) -> impl Iterator<Item = &'a str> {
        let items = self.as_text().split(',').map(|item| item.trim_ascii().trim_matches('"'));
        items.filter(|item| Self::text(item) != Self::Empty)
    }
}
