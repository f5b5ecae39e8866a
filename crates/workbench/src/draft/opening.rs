//! The scenario that the page starts on, or that a file of the folder gives.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use warmath::core::Sheet;
use warmath::core::roster::Origin;
use warmath::edit::written;
use warmath::{Error, Subject, extension};

use super::{Named, words};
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

/// A TOML file as it is. A map, a sheet or a mob file gives a new scenario between two of its units.
pub fn open(bench: &Workbench, Named { name }: Named) -> Result<Opened, Error> {
    let (path, files) = (bench.folder.root().join(&name), bench.warmath.files());
    if extension(&path) == "toml" {
        // In this order, a change between the two readings shows as a conflict on saving.
        let revision = Some(revision(&files.read(&path)?));
        return Ok(Opened { file: name, text: files.text(&path)?.replace("\r\n", "\n"), revision });
    }
    let loaded = bench.warmath.load(&Subject::file(&path))?;
    let sheets = loaded.model()?.units(&[]).map_err(|problems| loaded.locate(problems))?;
    let mut units: Vec<_> = sheets.iter().zip(words(&sheets)).collect();
    units.sort_by_key(|(sheet, _)| (!sheet.traits.is_soldier(), sheet.origin > Origin::Map));
    let count = if loaded.rules == "mud" { 1 } else { 6 };
    let side = |(sheet, word): &(&Sheet, &str)| json!({ "name": sheet.name, "army": [{ "unit": word, "count": count }] });
    units.dedup_by_key(|(sheet, _)| &sheet.name);
    let sides: Vec<_> = units.iter().take(2).map(side).collect();
    let is_map = warmath::is_map(&**files, &path);
    let document = json!({ if is_map { "map" } else { "include" }: name, "sides": sides });
    let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
    let text = written(&loaded.rules, &document)?;
    Ok(Opened { file: format!("{stem}.toml"), text, revision: None })
}
