use std::path::{Component, MAIN_SEPARATOR, PathBuf};

use serde_json::{Value, json};
use warmath_core::{Change, Path, Problem, table};
use warmath_import::lpml::edit::{self as json_edit, Dialect};

use super::{Job, by_id, differences, id_of};
use crate::document::Document;
use crate::edit::{self, Edit};
use crate::files::{Memory, Text, extension, folder_of};
use crate::{Error, Files, Loaded};

impl Job<'_> {
    pub(super) fn change_scenario(&mut self, changes: &[Change]) -> Result<(), Error> {
        let (mut edits, model) = (self.edits(changes)?, self.wanted.model()?);
        let own = self.own_document()?;
        // A definition goes on under the key that the file already has for it.
        for (path, _) in &mut edits {
            let id = by_id(model, path);
            if let [section, name, ..] = &mut path.0[..] {
                let mut keys =
                    own[&*section].as_object().into_iter().flat_map(|table| table.keys());
                *name =
                    keys.rfind(|key| id_of(model, section, key) == id.0[1]).unwrap_or(name).clone();
            }
        }
        let shared = |it: &Loaded| {
            Ok::<_, Error>(json!({ "budget": it.model()?.budget(), "expect": it.expect }))
        };
        differences(&shared(&self.before)?, &shared(&self.wanted)?, &Path::default(), &mut edits);
        if edits.iter().any(|(path, _)| path.0[0] == "budget") {
            edits.retain(|(path, _)| path.0[0] != "budget");
            let limits = table::written(&model.budget());
            let gold_alone = limits.get("gold").cloned().filter(|_| limits.len() == 1);
            edits.push(("budget".into(), gold_alone.unwrap_or(limits.into())));
        }
        self.edit(&edits)?;
        self.list(&edits, changes)?;
        self.verify()
    }

    /// Makes the scenario's paths lead to the same files from another folder.
    pub(super) fn move_scenario(&mut self, out: &std::path::Path) -> Result<(), Error> {
        let (from, to) =
            (self.draft.real(folder_of(self.source))?, self.draft.real(folder_of(out))?);
        let (own, mut edits) = (self.own_document()?, Vec::new());
        let included = own["include"].as_array().map_or(0, Vec::len);
        let paths = ["game", "map", "include"].map(Path::from).into_iter();
        for path in paths.chain((0..included).map(|index| Path::from("include").join(index))) {
            let Some(name) = table::get(&own, &path.0).as_str() else { continue };
            if from != to && std::path::Path::new(name).is_relative() {
                let moved =
                    way(&to, &from).join(name).to_string_lossy().replace(MAIN_SEPARATOR, "/");
                let message = format!(
                    "in the copy, `{name}` is written as `{moved}`, to lead to the same file"
                );
                self.warnings.push(Problem::new(message).into());
                edits.push((path, moved.into()));
            }
        }
        self.edit(&edits)
    }

    /// Without what it includes.
    fn own_document(&self) -> Result<Value, Error> {
        let read = if extension(self.source) == "json" {
            Document::from_json
        } else {
            Document::from_toml
        };
        Ok(read(&self.source.display().to_string(), &self.draft.text(self.source)?)?.value)
    }

    fn edit(&mut self, edits: &[(Path, Value)]) -> Result<(), Error> {
        if edits.is_empty() {
            return Ok(());
        }
        let mut file = Text::read(&self.draft, self.source)?;
        if extension(self.source) == "json" {
            for (path, value) in edits {
                // An army that is written as a string has no entries to change.
                let is_army =
                    path.0[0] == "sides" && path.0.get(2).is_some_and(|key| key == "army");
                let path = if is_army { &path.0[..3] } else { &path.0 };
                let value = if is_army { table::get(self.wanted.document(), path) } else { value };
                let (root, none) = (std::path::Path::new(""), &Memory::default());
                file.text = json_edit::set(
                    &file.text,
                    self.source,
                    root,
                    none,
                    Dialect::Json,
                    path,
                    value,
                )?;
            }
        } else {
            file.text = edit::apply(
                &file.text,
                edits.iter().map(|(path, it)| Edit::set(path.clone(), it.clone())),
            )?;
        }
        Ok(self.draft.insert(self.source.into(), file.to_bytes()?)?)
    }
}

/// From one real path to another, as a relative path unless they are on different drives.
fn way(from: &std::path::Path, to: &std::path::Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect()
}
