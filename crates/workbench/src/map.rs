//! The map that a scenario stands on: what it holds, and a copy of it with the scenario's changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath::core::defence::Ground;
use warmath::core::roster::Origin;
use warmath::core::{Model, Problem, Sheet};
use warmath::files::{Entry, Files, Stream};
use warmath::{Apply, Ask, Error, Finding, Request, Subject, extension};
use warmath_report::unsimulated_lines;

use crate::draft::Draft;
use crate::offers::shift;
use crate::{Store, Workbench};

#[derive(Serialize, JsonSchema)]
pub struct Overview {
    /// Which map, on which tables.
    data: String,
    /// How many of each kind of thing the map or the scenario makes or changes.
    holds: Vec<Count>,
    /// A line for each of those units that has something which is left out.
    unsimulated: Vec<String>,
    /// Whether it has towers, and unarmed waves for them.
    is_tower_defence: bool,
    /// What the scenario changes in the map, as in "Footman hp: 420 → 450".
    changes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Count {
    what: String,
    count: usize,
}

/// The draft's map alone, on the tables that the draft chooses.
fn map_of(bench: &Workbench, draft: &Draft) -> Result<Subject, Problem> {
    let document = draft.document().unwrap_or_default();
    let word = |key: &str| document[key].as_str().map(String::from);
    let path = |key| Some(bench.folder.root().join(&draft.file).parent()?.join(word(key)?));
    let file = Some(path("map").ok_or_else(|| Problem::new("this scenario names no `map`"))?);
    let (rules, data_set) = (word("rules"), word("data_set"));
    Ok(Subject { file, rules, game: path("game"), data_set, ..Subject::default() })
}

/// Whether a map can hold what a scenario writes under `key`.
fn is_of_the_map(model: &Model, key: &str) -> bool {
    key == "settings" || model.section(key).is_some()
}

pub fn overview(bench: &Workbench, draft: Draft) -> Result<Overview, Error> {
    let loaded = draft.load(bench)?;
    let model = loaded.model()?;
    let mut units = model.units(&[]).map_err(|problems| loaded.locate(problems))?;
    units.retain(|it| it.origin <= Origin::Map);
    let lane = model.contents().lane(Ground { length: None, room: 1 }).ok();
    let waves = lane.iter().flat_map(|it| it.waves()).flatten().collect::<Vec<_>>();
    let is_creep = |unit: &Sheet| waves.iter().flat_map(|it| &it.army).any(|it| it.unit == unit.id);
    let count = |is_so: &dyn Fn(&Sheet) -> bool| units.iter().filter(|it| is_so(it)).count();
    let towers = count(&|it| it.traits.armed && !it.traits.mobile);
    let is_tower_defence = towers > 0 && count(&|it| is_creep(it) && !it.traits.armed) > 2;

    let of_units = [
        ("units", units.len()),
        ("soldiers", count(&|it| it.traits.is_soldier())),
        ("heroes", count(&|it| it.traits.hero)),
        ("towers", towers),
        ("waves", if is_tower_defence { waves.len() } else { 0 }),
    ];
    let others = model.contents().sections().into_iter().filter(|(key, _)| *key != "units");
    let others = others.map(|(key, section)| {
        (key, section.ids().iter().filter(|id| section.source(id) <= Some(Origin::Map)).count())
    });
    let holds = of_units.into_iter().chain(others).filter(|it| it.1 > 0);
    let gaps: Vec<_> = units.iter().flat_map(|it| it.unsimulated.clone()).collect();

    let plain = bench.warmath.load(&map_of(bench, &draft)?)?;
    let mut changes = plain.model()?.changes_to(model);
    changes.retain(|it| is_of_the_map(model, it.path.split('.').next().unwrap_or_default()));
    Ok(Overview {
        data: loaded.data.clone(),
        holds: holds.map(|(what, count)| Count { what: what.into(), count }).collect(),
        unsimulated: unsimulated_lines(&gaps),
        is_tower_defence,
        changes: changes.iter().map(|it| shift(&it.label, &it.before, &it.after)).collect(),
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct MapCopy {
    draft: Draft,
    /// The new map's name, in the folder.
    out: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Copied {
    /// The files that were written.
    written: Vec<String>,
    /// How many of the map's fields differ in them.
    fields: usize,
}

/// Writes the draft's definitions and settings into a new copy of its map. It replaces nothing.
pub fn write_copy(bench: &Workbench, MapCopy { draft, out }: MapCopy) -> Result<Copied, Error> {
    let (loaded, mut subject) = (draft.load(bench)?, map_of(bench, &draft)?);
    let path = bench.folder.writable(&out, &extension(out.as_ref()))?;
    if bench.folder.files.is_taken(&path) {
        return Err(Problem::new(format!("`{out}` already exists"))
            .help("choose another name")
            .into());
    }
    for (key, table) in loaded.document().as_object().into_iter().flatten() {
        if is_of_the_map(loaded.model()?, key) {
            subject
                .set
                .push(format!("{key}={}", toml::Value::try_from(table).map_err(Problem::new)?));
        }
    }
    let ask = Ask::Apply(Apply { out: Some(path), ..Apply::default() });
    let outlet =
        Outlet { inputs: bench.warmath.files().clone(), store: bench.folder.files.clone() };
    let answer =
        bench.warmath.reading(Arc::new(outlet)).answer(&Request::new(subject, ask)).map_err(
            |mut error| {
                // They would point into the option that is made up here.
                error.0.iter_mut().for_each(|it| it.place = None);
                error
            },
        )?;
    let Finding::Apply(applied) = answer.finding else { unreachable!("`apply` was asked") };
    let written = applied.written.iter().map(|it| bench.folder.name_of(it.as_ref())).collect();
    Ok(Copied { written, fields: applied.fields.len() })
}

/// The library's files, which are only read, with a way to add new ones to the folder.
#[derive(Debug)]
struct Outlet {
    inputs: Arc<dyn Files>,
    store: Arc<dyn Store>,
}

impl Files for Outlet {
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem> {
        self.inputs.find(path)
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        self.inputs.list(folder)
    }

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem> {
        self.inputs.open(file)
    }

    /// A map of loose files is copied to several, beside the one whose name was checked.
    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        if let Some((taken, _)) = files.iter().find(|(path, _)| self.store.is_taken(path)) {
            return Err(Problem::new(format!("`{}` already exists", taken.display())));
        }
        files.iter().try_for_each(|(path, bytes)| self.store.replace(path, bytes))
    }

    fn write_folder(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        self.store.add_folder(folder, files)
    }
}
