//! The scenario being edited. The page holds its text; everything that the forms show is read from it here.

mod form;
mod opening;
mod roster;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use warmath::core::army::{self, Term};
use warmath::core::{Parameter, Participants};
use warmath::edit::{self, Edit};
use warmath::{Ask, Error, Finding, Loaded, PlacedProblem, Request, Subject};

pub use self::form::form;
pub use self::opening::{open, start};
pub use self::roster::roster;
use crate::Workbench;

#[derive(Deserialize, JsonSchema)]
pub struct Draft {
    /// Where it is or would be saved, which is what its includes are relative to.
    pub file: String,
    text: String,
}

impl Draft {
    fn subject(&self, bench: &Workbench) -> Subject {
        let mut subject = Subject { text: Some(self.text.clone()), ..Subject::file(&self.file) };
        bench.folder.anchor(&mut subject);
        subject
    }

    pub fn load(&self, bench: &Workbench) -> Result<Loaded, Error> {
        bench.warmath.load(&self.subject(bench))
    }

    /// The text as plain data, with its armies as lists.
    pub fn document(&self) -> Option<Value> {
        let mut document: Value = toml::from_str(&self.text).ok()?;
        for side in document.get_mut("sides").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(Ok(terms)) = side["army"].as_str().map(army::parse) {
                side["army"] = terms.iter().map(Term::to_value).collect();
            }
        }
        Some(document)
    }

    /// The sides that it takes from an included file, having none of its own.
    fn inherited_sides(&self, bench: &Workbench) -> Option<Value> {
        self.document().filter(|it| it.get("sides").is_none())?;
        self.load(bench).ok()?.document().get("sides").cloned()
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Edits {
    draft: Draft,
    #[serde(default)]
    edits: Vec<Edit>,
}

/// What the forms show.
#[derive(Default, Serialize, JsonSchema)]
pub struct Outline {
    text: String,
    /// Missing if the text is not TOML.
    #[schemars(with = "Option<Map<String, Value>>")]
    document: Option<Value>,
    /// These three are missing if there are problems.
    rules: Option<String>,
    data: Option<String>,
    cast: Option<Participants>,
    problems: Vec<PlacedProblem>,
    warnings: Vec<PlacedProblem>,
}

/// Makes the edits, if any, and checks the result.
pub fn edit(bench: &Workbench, Edits { mut draft, mut edits }: Edits) -> Result<Outline, Error> {
    if edits.iter().any(|edit| edit.path.first().is_some_and(|key| key == "sides"))
        && let Some(sides) = draft.inherited_sides(bench)
    {
        edits.insert(0, Edit::set("sides", sides));
    }
    if !edits.is_empty() {
        draft.text = edit::apply(&draft.text, edits)?;
    }
    let mut outline = Outline { document: draft.document(), ..Outline::default() };
    if let Some((document, sides)) = outline.document.as_mut().zip(draft.inherited_sides(bench)) {
        document["sides"] = sides;
    }
    match bench.warmath.answer(&Request::new(draft.subject(bench), Ask::Check {})) {
        Ok(answer) => {
            (outline.rules, outline.data) = (Some(answer.rules), Some(answer.data));
            outline.warnings = bench.folder.shorten(answer.warnings);
            if let Finding::Check(checked) = answer.finding {
                outline.cast = checked.cast;
            }
        }
        Err(Error(problems)) => outline.problems = bench.folder.shorten(problems),
    }
    Ok(Outline { text: draft.text, ..outline })
}

#[derive(Deserialize, JsonSchema)]
pub struct Named {
    name: String,
}

/// What the forms need to know about a rule system.
#[derive(Serialize, JsonSchema)]
pub struct Rules {
    name: String,
    starter: String,
    tactics: &'static [&'static str],
    /// The keys under which its definitions stand, such as `units`.
    sections: Vec<&'static str>,
    /// The JSON Schema of its scenarios.
    schema: Value,
}

pub fn rules(bench: &Workbench, Named { name }: Named) -> Result<Rules, Error> {
    let (ruleset, schema) = (bench.warmath.ruleset(&name)?, bench.warmath.schema(Some(&name))?);
    let sections = ruleset.stock().sections().into_iter().map(|(key, _)| key).collect();
    Ok(Rules { name, starter: ruleset.starter(), tactics: ruleset.tactics(), sections, schema })
}

/// A number of the fight that a sweep or a solve could vary.
#[derive(Serialize, JsonSchema)]
pub struct Knob {
    parameter: Parameter,
    now: f64,
}

/// Those of the army entries, then those of the units that they field.
pub fn knobs(bench: &Workbench, draft: Draft) -> Result<Vec<Knob>, Error> {
    let loaded = draft.load(bench)?;
    let (model, scenario) = (loaded.model()?, loaded.prepare()?);
    let fielded = scenario.cast().groups.iter().filter(|group| group.count > 0);
    let ids: BTreeSet<_> = fielded.map(|group| &group.id).collect();
    let of_units = ids.into_iter().flat_map(|id| model.parameters_of("units", id));
    let of_armies =
        model.general_parameters().into_iter().filter(|it| it.path.starts_with("sides."));
    let all = of_armies.chain(of_units.filter(|it| model.stand_ins(it).is_empty()));
    Ok(all.filter_map(|parameter| Some(Knob { now: parameter.number()?, parameter })).collect())
}
