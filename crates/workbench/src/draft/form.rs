//! The values in force, which the forms show wherever the draft's own text is silent.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use warmath::core::table::get;
use warmath::core::{Model, Parameter, Path, Unsimulated};
use warmath::{Error, Loaded};

use super::Draft;
use crate::Workbench;

/// A definition, by any of its names.
#[derive(Deserialize, JsonSchema)]
pub struct Mention {
    section: String,
    word: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct FormQuery {
    draft: Draft,
    /// The definition being edited.
    definition: Option<Mention>,
    /// The side and the entry of its army that field it.
    entry: Option<[usize; 2]>,
    /// The definitions whose names the forms show.
    mentions: Vec<Mention>,
}

#[derive(Serialize, JsonSchema)]
pub struct Form {
    /// Those of the settings, the ground, the sides and the budget.
    parameters: Vec<Parameter>,
    definition: Option<DefinitionForm>,
    /// By section and word, each mention that means one definition.
    identities: BTreeMap<String, BTreeMap<String, Identity>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Identity {
    id: String,
    name: String,
    /// The key under its section that changes it.
    key: String,
}

#[derive(Serialize, JsonSchema)]
pub struct DefinitionForm {
    identity: Identity,
    parameters: Vec<Parameter>,
    /// What is worked out for a unit, as its army fields it. Empty while the draft has a mistake.
    figures: Map<String, Value>,
    unsimulated: Vec<Unsimulated>,
}

pub fn form(bench: &Workbench, query: FormQuery) -> Result<Form, Error> {
    let loaded = query.draft.load(bench)?;
    let model = mended(&loaded)?;
    let mut identities = BTreeMap::<_, BTreeMap<_, _>>::new();
    for mention in query.mentions {
        if let Some(identity) = identify(&model, &mention) {
            identities.entry(mention.section).or_default().insert(mention.word, identity);
        }
    }
    let definition = query.definition.and_then(|mention| {
        let identity = identify(&model, &mention)?;
        let sheet = (mention.section == "units").then(|| model.unit(&identity.id).ok()).flatten();
        let figures = match (loaded.model(), query.entry) {
            (Err(_), _) => None,
            (Ok(model), Some(entry)) => figures_of(model, &identity.id, entry),
            (Ok(_), None) => sheet.as_ref().map(|it| it.derived.clone()),
        };
        Some(DefinitionForm {
            parameters: model.parameters_of(&mention.section, &identity.id),
            figures: figures.unwrap_or_default(),
            unsimulated: sheet.map(|it| it.unsimulated).unwrap_or_default(),
            identity,
        })
    });
    Ok(Form { parameters: model.general_parameters(), definition, identities })
}

fn identify(model: &Model, Mention { section, word }: &Mention) -> Option<Identity> {
    let section = model.section(section)?;
    let id = section.id(word).ok()?;
    let name = section.fields(id)["name"].as_str()?.into();
    Some(Identity { id: id.into(), name, key: section.key(id).into() })
}

/// The figures of the unit `id` as one entry of an army fields it.
fn figures_of(model: &Model, id: &str, [side, entry]: [usize; 2]) -> Option<Map<String, Value>> {
    let written = model.document()["sides"][side].clone();
    // Against its own like, so that it has figures before the other sides are filled in.
    let mirror = [("sides".into(), json!([written, { "army": [{ "unit": id }] }]))];
    let scenario = model.scenario().map(|it| (it, side));
    let scenario = scenario.or_else(|_| model.with(mirror)?.scenario().map(|it| (it, 0)));
    let figures = scenario.ok().and_then(|(scenario, side)| {
        let first = scenario.cast().groups.iter().position(|group| group.side == side)?;
        scenario.figures(first + entry)
    });
    figures.or_else(|| {
        // An entry's value stands in for the field of the same name.
        let (fields, unit) = (model.section("units")?.fields(id), Path::from("units").join(id));
        let own =
            written["army"][entry].as_object()?.iter().filter(|(it, _)| fields.get(it).is_some());
        let variant = model.with(own.map(|(key, value)| (unit.join(key), value.clone())));
        Some(variant.ok()?.unit(id).ok()?.derived)
    })
}

/// The model, without any values that it refuses. The forms go on showing those, so that they can be mended.
pub fn mended(loaded: &Loaded) -> Result<Model, Error> {
    const MOST_ROUNDS: usize = 20;
    let refusal = match loaded.model() {
        Ok(model) => return Ok(model.clone()),
        Err(refusal) => refusal,
    };
    let mut document = loaded.document().clone();
    for _ in 0..MOST_ROUNDS {
        match Model::open(loaded.ruleset.clone(), &document, None) {
            Ok(model) => return Ok(model),
            Err(problems) => {
                let before = document.clone();
                // The last first, so that the others keep their places in a list.
                problems.0.iter().rev().for_each(|it| leave_out(&mut document, &before, &it.path));
                if document == before {
                    break;
                }
            }
        }
    }
    Err(refusal)
}

/// Removes the nearest value to `path` that the document had `before`. A list goes whole, since the forms know its
/// items by their places.
fn leave_out(document: &mut Value, before: &Value, Path(path): &Path) {
    let is_key = |&depth: &usize| {
        get(before, &path[..depth]).is_object() && !get(before, &path[..=depth]).is_null()
    };
    let Some(depth) = (0..path.len()).rfind(is_key) else { return };
    let parent = path[..depth].iter().try_fold(document, |value, key| match value {
        Value::Array(list) => list.get_mut(key.parse::<usize>().ok()?),
        _ => value.get_mut(key),
    });
    if let Some(Value::Object(table)) = parent {
        table.shift_remove(&path[depth]);
    }
}
