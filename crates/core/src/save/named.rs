//! Formats that name their fields, and bring older saves up to date.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Format, SaveError, Step, layout};
use crate::{Fingerprint, Problem};

/// One kind of thing that is stored as JSON, and opens in every later version.
///
/// Its fields may change order freely, and a new one needs only `#[serde(default)]`. Any other change
/// needs a migration: a field that is missing, or that nothing reads, is an error.
#[derive(Clone, Copy, Debug)]
pub struct NamedFormat {
    /// As messages call it, such as "real-time battle".
    pub kind: &'static str,
    /// The shapes that format 1 stored without their names.
    pub first_layout: &'static str,
    /// The first makes format 2 of format 1, and so on. Their number sets the version.
    pub migrations: &'static [&'static [Step]],
}

#[derive(Serialize, Deserialize)]
struct Packed<T> {
    /// Format 1 had none.
    engine: Option<Fingerprint>,
    scenario: T,
}

impl NamedFormat {
    pub const fn version(self) -> u32 {
        self.migrations.len() as u32 + 1
    }

    pub fn is_kind_of(self, bytes: &[u8]) -> bool {
        self.envelope().is_kind_of(bytes)
    }

    /// `value` must hold only finite numbers, as JSON has no others.
    pub fn save(self, value: &impl Serialize) -> Vec<u8> {
        self.envelope().seal(&serde_json::to_vec(value).expect("state is plain data"))
    }

    /// Opens a save of any version. `finish` checks that it is [`sound`], and rebuilds its caches.
    pub fn open<T: DeserializeOwned, U>(
        self,
        bytes: &[u8],
        finish: impl FnOnce(T) -> Result<U, Problem>,
    ) -> Result<U, SaveError> {
        let (version, body) = self.envelope().unseal(bytes)?;
        let opened = if version == self.version() {
            parse(body)
        } else {
            let unlike = || Problem::new("it is not laid out as that format is");
            self.migrate(version, body).ok_or_else(unlike).and_then(|it| parse(it.as_bytes()))
        };
        opened.and_then(finish).map_err(|cause| self.envelope().unusable(version, cause))
    }

    /// Saves a scenario, under the key `scenario`, with the engine that prepared it.
    pub fn pack(self, scenario: &impl Serialize, engine: Fingerprint) -> Vec<u8> {
        self.save(&Packed { engine: Some(engine), scenario })
    }

    /// Undoes [`NamedFormat::pack`], with a warning if another engine did that.
    pub fn unpack<T: DeserializeOwned, U>(
        self,
        bytes: &[u8],
        engine: Fingerprint,
        finish: impl FnOnce(T) -> Result<U, Problem>,
    ) -> Result<(U, Option<Problem>), SaveError> {
        self.open(bytes, |packed: Packed<T>| {
            let warning =
                Problem::new("another engine packed this scenario, and may play it otherwise")
                    .help("do not pool the results of the two");
            Ok((finish(packed.scenario)?, (packed.engine != Some(engine)).then_some(warning)))
        })
    }

    fn migrate(self, version: u32, body: &[u8]) -> Option<String> {
        let mut value = match version {
            1 => layout::read(self.first_layout, self.kind, body)?,
            _ => serde_json::from_slice(body).ok()?,
        };
        let mut steps = self.migrations[version as usize - 1..].iter().copied().flatten();
        steps.try_for_each(|step| step.apply(&mut value))?;
        Some(value.to_string())
    }

    fn envelope(self) -> Format {
        Format { kind: self.kind, version: self.version() }
    }
}

/// Passes `value` on if the rules could have made it.
pub fn sound<T>(value: T, is_sound: impl FnOnce(&T) -> bool) -> Result<T, Problem> {
    Some(value).filter(is_sound).ok_or_else(|| Problem::new("something in it is impossible"))
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Problem> {
    let (mut reader, mut unread) = (serde_json::Deserializer::from_slice(json), None);
    // A closure's type would differ for each `T`, and all that two saves share would be compiled twice.
    let note: &mut dyn FnMut(serde_ignored::Path) = &mut |path| {
        unread.get_or_insert_with(|| path.to_string());
    };
    let value = serde_ignored::deserialize(&mut reader, note);
    match unread {
        Some(path) => Err(Problem::new(format!("it does not know the field `{path}`"))),
        None => value.map_err(Problem::new),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const FIRST: Format = Format { kind: "duel", version: 1 };
    const SECOND: NamedFormat = NamedFormat {
        kind: "duel",
        first_layout: r#"{
            "duel": { "round": "signed", "fighters": { "$list": "Fighter" } },
            "Fighter": { "hp": "f32", "luck": { "$option": "u8" }, "state": { "$flags": { "prone": 0, "blind": 1 } } }
        }"#,
        migrations: &[&[Step::Rename("fighters.*.hp", "life")]],
    };
    const THIRD: NamedFormat = NamedFormat {
        migrations: &[
            SECOND.migrations[0],
            &[
                Step::Remove("**.luck"),
                Step::Add("fighters.*.mana", "5"),
                Step::Change("round", |round| round.as_i64().map(|it| *round = json!(it + 1))),
            ],
        ],
        ..SECOND
    };

    #[test]
    fn a_save_passes_through_each_later_migration() {
        let first = FIRST.save(&(-3i32, vec![(0.5f32, Some(7u8), 2u32)]));
        let second: Value = SECOND.open(&first, Ok).unwrap();
        let fighter = json!({ "life": 0.5, "luck": 7, "state": ["blind"] });
        assert_eq!(second, json!({ "round": -3, "fighters": [fighter] }));
        let third =
            json!({ "round": -2, "fighters": [{ "life": 0.5, "state": ["blind"], "mana": 5 }] });
        for saved in [first, SECOND.save(&second), THIRD.save(&third)] {
            assert_eq!(THIRD.open(&saved, Ok), Ok(third.clone()));
        }
    }

    #[test]
    fn a_field_that_nothing_reads_is_not_dropped() {
        #[derive(Debug, Deserialize, PartialEq)]
        struct Duel {
            #[serde(default)]
            round: u32,
        }
        let open = |value| SECOND.open(&SECOND.save(&value), Ok::<Duel, _>);
        assert_eq!(open(json!({})), Ok(Duel { round: 0 }));
        assert!(open(json!({ "turn": 4 })).unwrap_err().to_string().contains("`turn`"));
    }

    #[test]
    fn a_scenario_knows_the_engine_that_packed_it() {
        let engine = |code: u32| Fingerprint::new("duel", &code);
        let unpack = |code| SECOND.unpack(&SECOND.pack(&7, engine(1)), engine(code), Ok::<u32, _>);
        assert_eq!(unpack(1), Ok((7, None)));
        assert!(matches!(unpack(2), Ok((7, Some(_)))));
    }
}
