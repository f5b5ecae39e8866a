//! From a subject to a document and the rules that read it.

mod include;

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use warmath_core::{Path, Problem, Scenario, read};
use warmath_lab::Base;

use self::include::Includer;
use crate::document::{Document, Spot, Spots, assignment};
use crate::rulesets::Rules;
use crate::{Error, Fault, Stock, Subject, Warmath};

/// The keys of a scenario file that belong to no ruleset.
const SHARED_KEYS: [&str; 8] =
    ["rules", "include", "game", "map", "patch", "data_set", "budget", "expect"];

/// A subject with its files read and its ruleset chosen.
#[derive(Clone)]
pub struct Loaded {
    pub rules: String,
    pub base: Base,
    /// Says which definitions are in use.
    pub data: String,
    /// About the files that were read.
    pub warnings: Vec<Fault>,
    /// The scenario's `[[expect]]` tables.
    pub(crate) expect: Option<Value>,
    pub(crate) spots: Spots,
}

impl Loaded {
    /// The scenario, ready to play.
    pub fn prepare(&self) -> Result<Box<dyn Scenario>, Error> {
        self.base.prepare().map_err(|problems| self.locate(problems))
    }

    /// Points problems with the document at the text that they came from.
    pub fn locate(&self, problems: impl Into<Error>) -> Error {
        let mut error = self.spots.locate(problems);
        // A ruleset cannot suggest the shared keys, since it never sees them.
        for fault in error.0.iter_mut().filter(|fault| fault.message.starts_with("unknown key")) {
            if let [near, ..] = warmath_core::nearest(&fault.path, SHARED_KEYS)[..]
                && !fault.path.contains('.')
            {
                fault.help = Some(format!("did you mean `{near}`?"));
            }
        }
        error
    }

    /// Gives the scenario these sides in place of its own. Each army comes with where it was written.
    pub(crate) fn field(&mut self, armies: Vec<(String, Spot)>) -> Result<(), Error> {
        self.edit(|document| {
            let mut sides = Document::default();
            sides.value["sides"] = armies.iter().map(|(army, _)| json!({ "army": army })).collect();
            for (index, (_, spot)) in armies.into_iter().enumerate() {
                let side = Path::from("sides").join(index);
                sides.spots.insert(side.join("army"), spot.clone());
                sides.spots.insert(side, spot);
            }
            document.overlay(sides);
            document.expand_armies()
        })?;
        self.name_sides();
        Ok(())
    }

    /// Calls each side after its units, without counts, which a study may change.
    fn name_sides(&mut self) {
        let sides = self.base.document["sides"].as_array().into_iter().flatten();
        let name = |side: &Value| {
            let entries = side["army"].as_array().into_iter().flatten();
            let mut units: Vec<_> =
                entries.filter_map(|entry| entry["unit"].as_str().map(String::from)).collect();
            if let Ok(sheets) = self.base.units(&units) {
                units = sheets.into_iter().map(|sheet| sheet.name).collect();
            }
            units.dedup();
            match units.len() {
                0..=2 => units.join(" + "),
                kinds => format!("{} + {} more", units[0], kinds - 1),
            }
        };
        let names: Vec<_> = sides.map(name).collect();
        for (index, name) in names.iter().enumerate() {
            let is_repeated = names.iter().filter(|other| *other == name).count() > 1;
            let name = if is_repeated { format!("{name} ({})", index + 1) } else { name.clone() };
            self.base.document["sides"][index]["name"] = name.into();
        }
    }

    fn choose_tactics(&mut self, tactics: &[String]) -> Result<(), Error> {
        let sides = self.base.document["sides"].as_array().map_or(0, Vec::len);
        if sides == 0 || tactics.len() != 1 && tactics.len() != sides {
            let message = format!("{} tactics were given for {sides} sides", tactics.len());
            return Err(Problem::new(message)
                .help("give one for each side, or one for all")
                .into());
        }
        self.edit(|document| {
            (0..sides).zip(tactics.iter().cycle()).try_for_each(|(side, word)| {
                let path = Path::from("sides").join(side).join("tactics");
                document.set(path, word.trim().into(), Spot::option("--tactics", word))
            })
        })
    }

    /// Applies assignments. A unit may go by any of its names, but a slip must not define a new one.
    pub(crate) fn assign(&mut self, assignments: Vec<(Path, Value, Spot)>) -> Result<(), Error> {
        let unit_of = |path: &Path| path.0.get(1).filter(|_| path.0[0] == "units").cloned();
        let given_a_base: Vec<_> = (assignments.iter())
            .filter(|(path, value, _)| {
                path.0.get(2).is_some_and(|key| key == "base") || value.get("base").is_some()
            })
            .filter_map(|(path, ..)| unit_of(path))
            .collect();
        for (mut path, value, spot) in assignments {
            if let Some(name) = unit_of(&path)
                && self.base.document["units"].get(&name).is_none()
            {
                match self.base.unit_key(&name) {
                    Ok(key) => path.0[1] = key,
                    Err(_) if given_a_base.contains(&name) || self.is_fielded(&name) => {}
                    Err(problems) => {
                        // Other problems may be the very ones that an assignment mends.
                        if let Some(problem) =
                            problems.0.into_iter().find(|it| it.path.0.is_empty())
                        {
                            return Err(Spot { value: spot.key.clone(), ..spot }
                                .fault(problem)
                                .into());
                        }
                    }
                }
            }
            self.edit(|document| document.set(path, value, spot))?;
        }
        Ok(())
    }

    fn is_fielded(&self, name: &str) -> bool {
        let sides = self.base.document["sides"].as_array().into_iter().flatten();
        let mut entries = sides.filter_map(|side| side["army"].as_array()).flatten();
        entries
            .any(|entry| entry["unit"].as_str().is_some_and(|unit| unit.eq_ignore_ascii_case(name)))
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Document) -> Result<(), Error>) -> Result<(), Error> {
        let (value, spots) = (self.base.document.take(), std::mem::take(&mut self.spots));
        let mut document = Document { value, spots };
        let result = edit(&mut document);
        (self.base.document, self.spots) = (document.value, document.spots);
        result
    }
}

impl Warmath {
    /// Reads the subject's files, applies its options, and opens its ruleset.
    pub fn load(&self, subject: &Subject) -> Result<Loaded, Error> {
        let mut includer = Includer::new(self);
        let mut document = includer.gather(subject)?;
        let assignments = subject.set.iter().map(|text| assignment("--set", text));
        let (shared, own): (Vec<_>, Vec<_>) = (assignments.collect::<Result<Vec<_>, _>>()?)
            .into_iter()
            .partition(|(path, ..)| SHARED_KEYS.contains(&&*path.0[0]));
        for (path, value, spot) in options(subject).chain(shared) {
            if path == "patch".into() && subject.game.is_none() {
                document.take("game");
            }
            document.set(path, value, spot)?;
        }

        let rules = self.choose_rules(&mut document, subject, &includer.own_files)?;
        let stock = self.stock(&mut document, rules, includer.own_files)?;
        let opened = self.open(rules, stock).map_err(|error| document.spots.locate(error))?;
        let budget = take::<f64>(&mut document, "budget")?;
        if budget.is_some_and(|budget| budget <= 0.0) {
            let problem = Problem::new("the budget must be more than 0").at("budget");
            return Err(document.spots.locate(problem));
        }
        let expect = document.take("expect");
        let data = [opened.ruleset.data()].into_iter().chain(includer.names).collect::<Vec<_>>();
        let mut loaded = Loaded {
            rules: rules.name.clone(),
            data: data.join(" + "),
            base: Base { ruleset: opened.ruleset, document: document.value, budget },
            warnings: [opened.notes.warnings, includer.warnings].concat(),
            expect,
            spots: document.spots.over(opened.notes.spots),
        };
        crate::sheet::drop_unedited(&mut loaded.base, &includer.sheet_rows);
        if !subject.armies.is_empty() {
            let armies = subject.armies.iter().enumerate();
            let spot = |index: usize, army| Spot::option(&format!("army {}", index + 1), army);
            loaded
                .field(armies.map(|(index, army)| (army.clone(), spot(index, army))).collect())?;
        }
        if !subject.tactics.is_empty() {
            loaded.choose_tactics(&subject.tactics)?;
        }
        loaded.assign(own)?;
        Ok(loaded)
    }

    fn choose_rules(
        &self,
        document: &mut Document,
        subject: &Subject,
        own_files: &[PathBuf],
    ) -> Result<&Rules, Error> {
        if let Some(name) = take::<String>(document, "rules")? {
            return self.rules_named(&name).map_err(|problem| document.spots.locate(problem));
        }
        let is_implied = |rules: &&Rules| {
            own_files.iter().any(|file| rules.reads(file))
                || rules.takes_game && document.value.get("map").is_some()
        };
        let is_written = subject.armies.is_empty() && document.value.get("sides").is_some();
        let default = self.rules.first().filter(|_| !is_written);
        self.rules.iter().find(is_implied).or(default).ok_or_else(|| {
            let names = self.rule_names().collect::<Vec<_>>().join(", ");
            let help = format!("start the file with `rules = \"…\"`, naming one of {names}");
            let problem = Problem::new("the scenario does not say which `rules` it plays");
            document.spots.locate(problem.at("sides").help(help))
        })
    }

    fn stock(
        &self,
        document: &mut Document,
        rules: &Rules,
        includes: Vec<PathBuf>,
    ) -> Result<Stock, Error> {
        let mut game_keys = ["game", "map", "patch", "data_set"].into_iter();
        if let Some(key) = game_keys.find(|key| !rules.takes_game && !document.value[key].is_null())
        {
            let problem = Problem::new(format!("the `{}` rules have no `{key}`", rules.name));
            return Err(document.spots.locate(problem.at(key)));
        }
        if let Some(file) = includes.iter().find(|file| !rules.reads(file)) {
            let message = format!("the `{}` rules cannot read `{}`", rules.name, file.display());
            return Err(Problem::new(message).into());
        }
        if let Some(number) = document.value["patch"].as_f64() {
            document.value["patch"] = format!("{number:?}").into();
        }
        let patch = take::<String>(document, "patch")?;
        let default_game =
            self.default_game.clone().filter(|_| rules.takes_game && patch.is_none());
        Ok(Stock {
            rules: rules.name.clone(),
            data_set: take::<String>(document, "data_set")?.map(|name| name.to_lowercase()),
            game: take(document, "game")?.or(default_game),
            map: take(document, "map")?,
            patch,
            includes,
            files: self.files.clone(),
        })
    }
}

/// The subject's own values for the shared keys.
fn options(subject: &Subject) -> impl Iterator<Item = (Path, Value, Spot)> {
    let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
    let texts = [
        ("rules", subject.rules.clone()),
        ("patch", subject.patch.clone()),
        ("data_set", subject.data_set.clone()),
        ("game", path(&subject.game)),
        ("map", path(&subject.map)),
    ];
    let texts =
        texts.into_iter().filter_map(|(key, text)| Some((key, json!(text.as_ref()?), text?)));
    // JSON has no NaN or infinity, so they arrive as a budget of 0, which is refused.
    let finite = |budget: f64| if budget.is_finite() { budget } else { 0.0 };
    let budget = subject.budget.map(|budget| ("budget", json!(finite(budget)), budget.to_string()));
    texts.chain(budget).map(|(key, value, text)| {
        (key.into(), value, Spot::option(&format!("--{}", key.replace('_', "-")), &text))
    })
}

fn take<T: DeserializeOwned>(document: &mut Document, key: &str) -> Result<Option<T>, Error> {
    let value = document.take(key).map(|value| read(&value, &key.into()));
    value.transpose().map_err(|problems| document.spots.locate(problems))
}
