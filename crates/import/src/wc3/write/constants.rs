//! Settings, as the map's gameplay constants.

use serde_json::Value;
use warmath_core::{Path, Problem};

use super::{Revision, Writer};
use crate::Stored;
use crate::wc3::catalog::Catalog;
use crate::wc3::format::{lni, profile};
use crate::wc3::project;
use crate::wc3::source::{Form, unreadable};

/// The order of the game's lists.
const ATTACKS: [&str; 7] = ["normal", "pierce", "siege", "magic", "chaos", "spells", "hero"];
const DEFENSES: [&str; 8] =
    ["small", "medium", "large", "fort", "normal", "hero", "divine", "none"];

impl Writer<'_> {
    pub(super) fn set_constants(
        &mut self,
        revision: &Revision,
        catalog: &Catalog,
    ) -> Result<(), Problem> {
        let mut done = Vec::new();
        for asked in &revision.asked {
            let path = Path::parse(asked).0;
            let (words, columns): (_, &[&str]) = match &*path[0] {
                "damage_bonus" => (&path[..path.len().min(2)], &DEFENSES),
                "ethereal_damage_bonus" => (&path[..1], &ATTACKS),
                _ => (&path[..1], &[]),
            };
            let capital = |word: &str| {
                word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default()
            };
            let key: String = words.iter().flat_map(|it| it.split('_')).map(capital).collect();
            let is_in_game = catalog.constant(&key).next().is_some() && self.stem == "war3map";
            if !is_in_game || path.get(words.len()).is_some_and(|last| !columns.contains(&&**last))
            {
                let problem = Problem::new(format!("a map has no constant for `{asked}`"));
                let help = "keep it in a scenario that is laid over the map";
                return Err(problem.at(Path([vec!["settings".into()], path].concat())).help(help));
            }
            if done.contains(&key) {
                continue;
            }
            let [before, after] = [&revision.before, &revision.after]
                .map(|settings| written(warmath_core::table::get(settings, words), columns));
            self.set_constant(&key, &after)?;
            let shown = |text: String| text.parse::<f64>().map_or(text.into(), Value::from);
            let (object, field) = ("Gameplay Constants".into(), key.clone());
            self.fields.push(Stored {
                object,
                field,
                code: None,
                before: shown(before),
                after: shown(after),
            });
            done.push(key);
        }
        Ok(())
    }

    fn set_constant(&mut self, key: &str, value: &str) -> Result<(), Problem> {
        let name =
            if self.map.form == Form::Project { project::CONSTANTS } else { "war3mapMisc.txt" };
        let old = self.member(name)?.unwrap_or_default();
        let new = if self.map.form == Form::Project {
            let value = if value.contains(',') { lni::quoted(value) } else { value.into() };
            let new = lni::set(&old, ["Misc", "_parent = \"Misc\""], key, None, &value);
            new.map_err(|cause| unreadable(name, cause))?
        } else {
            profile::set(&old, "Misc", key, value)
        };
        self.members.insert(name.into(), new);
        Ok(())
    }
}

/// Numbers between commas. Those of a table are its `columns`.
fn written(value: &Value, columns: &[&str]) -> String {
    let items = match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(_) => columns.iter().map(|column| &value[column]).collect(),
        _ => vec![value],
    };
    // A cell that a table of multipliers leaves out is 1.
    let number =
        |item: &Value| item.as_f64().or(item.as_bool().map(f64::from)).unwrap_or(1.0).to_string();
    items.into_iter().map(number).collect::<Vec<_>>().join(",")
}
