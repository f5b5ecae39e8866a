//! The scenario that the page starts on, or that a file of the folder gives.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use warmath::core::army::Force;
use warmath::core::roster::Origin;
use warmath::core::{Model, Sheet};
use warmath::edit::written;
use warmath::{Error, Subject, extension};

use super::Named;
use super::roster::word_for;
use crate::Workbench;
use crate::folder::{Revision, revision};

#[derive(Serialize, JsonSchema)]
pub struct Start {
    folder: String,
    rules: Vec<String>,
    /// The file to open first.
    file: Option<String>,
}

pub fn start(bench: &Workbench, _: Value) -> Result<Start, Error> {
    Ok(Start {
        folder: bench.folder.root().to_string_lossy().into(),
        rules: bench.warmath.rule_names().map(String::from).collect(),
        file: bench.first_file.clone(),
    })
}

#[derive(Serialize, JsonSchema)]
pub struct Opened {
    file: String,
    text: String,
    /// Missing for a scenario that is not on disk yet.
    revision: Option<Revision>,
}

/// A TOML file as it is. Any other gives a new scenario that includes it: with its sides, or else between two of
/// its units.
pub fn open(bench: &Workbench, Named { name }: Named) -> Result<Opened, Error> {
    let (path, files) = (bench.folder.root().join(&name), bench.warmath.files());
    if extension(&path) == "toml" {
        // In this order, a change between the two readings shows as a conflict on saving.
        let revision = Some(revision(&files.read(&path)?));
        return Ok(Opened { file: name, text: files.text(&path)?.replace("\r\n", "\n"), revision });
    }
    let loaded = bench.warmath.load(&Subject::file(&path))?;
    let is_map = warmath::is_map(&**files, &path);
    let mut document = json!({ if is_map { "map" } else { "include" }: name });
    if !loaded.has_sides() {
        let model = loaded.model()?;
        let sheets = model.units(&[]).map_err(|problems| loaded.locate(problems))?;
        let pair = first_pair(model, &sheets);
        let count = if pair.iter().all(|it| it.traits.price.gold > 0.0) { 6 } else { 1 };
        // The sides have no names: one taken from a unit would be untrue as soon as that unit was swapped.
        let side = |Sheet { id, name, .. }: &Sheet| {
            let word = model.section("units").map_or(&**id, |units| word_for(units, id, name));
            json!({ "army": [{ "unit": word, "count": count }] })
        };
        document["sides"] = pair.into_iter().map(side).collect();
    }
    let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
    let text = written(&loaded.rules, &document)?;
    Ok(Opened { file: format!("{stem}.toml"), text, revision: None })
}

/// The first two units that hurt each other in a duel, trying the file's own soldiers first.
fn first_pair<'a>(model: &Model, sheets: &'a [Sheet]) -> Vec<&'a Sheet> {
    const MOST_TRIED: usize = 16;
    let mut units: Vec<_> = sheets.iter().collect();
    units.sort_by_key(|sheet| (!sheet.traits.is_soldier(), sheet.origin > Origin::Map));
    units.dedup_by_key(|sheet| &sheet.name);
    units.truncate(MOST_TRIED);
    let is_a_fight = |pair: &[&Sheet; 2]| {
        let mut both_hurt = false;
        if let Ok(duel) = model.fight(&pair.map(|sheet| Force::of(&sheet.id, &sheet.id))) {
            duel.play(1, 0..1, &mut |_, outcome| {
                let groups = duel.cast().groups.iter().zip(&outcome.groups);
                both_hurt =
                    groups.filter(|(it, _)| it.count > 0).all(|(_, it)| it.damage_dealt > 0.0);
            });
        }
        both_hurt
    };
    let units = &units;
    let mut pairs =
        (1..units.len()).flat_map(|last| (0..last).map(move |it| [units[it], units[last]]));
    pairs.find(is_a_fight).map_or_else(|| units.iter().copied().take(2).collect(), Vec::from)
}
