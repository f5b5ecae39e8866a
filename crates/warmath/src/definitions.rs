//! Abilities, items and the like, as `units` lists them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use warmath_core::roster::Origin;
use warmath_core::{Model, Problem, Problems, table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Definitions {
    /// The key that they stand under, such as `abilities`.
    pub section: String,
    pub definitions: Vec<Defined>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Defined {
    pub id: String,
    pub name: String,
    /// Where it was first defined.
    pub origin: Origin,
    /// As they are written in a scenario file.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl Definitions {
    /// Those named, or all.
    pub(crate) fn of(model: &Model, section: &str, names: &[String]) -> Result<Self, Problems> {
        let known = || model.contents().sections().into_iter().map(|(key, _)| key);
        let roster = model
            .section(section)
            .ok_or_else(|| Problem::unknown("kind of definition", section, known()))?;
        let ids = match names {
            [] => roster.ids(),
            names => names.iter().map(|name| roster.id(name)).collect::<Result<_, _>>()?,
        };
        let defined = |id: &str| {
            let mut fields = table::written(&roster.fields(id));
            let name = fields.shift_remove("name")?.as_str()?.into();
            Some(Defined { id: id.into(), name, origin: roster.source(id)?, fields })
        };
        Ok(Self {
            section: section.into(),
            definitions: ids.into_iter().filter_map(defined).collect(),
        })
    }
}
