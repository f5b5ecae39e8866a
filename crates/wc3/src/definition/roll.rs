use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use warmath_core::range::{self, DASHES};

/// A weapon's damage, written `1d2+11`, `2d6`, `12-13`, or as a plain number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Roll {
    pub dice: u32,
    pub sides: u32,
    pub plus: f64,
}

impl Roll {
    pub const MOST_DICE: u32 = 10_000;

    /// One die over a range, and any bonus after it, as the game shows them: `12 - 13 +2`.
    fn from_range(text: &str) -> Option<Self> {
        let (range, bonus) = text.split_once('+').unwrap_or((text, "0"));
        let (low, high) = range::ends(range)?;
        let below = i32::try_from(i64::from(low) - 1).ok()?;
        let plus = below.checked_add(bonus.trim().parse().ok()?)?.into();
        Some(Self { dice: 1, sides: high.checked_sub(low)?.checked_add(1)?, plus })
    }

    fn from_sum(text: &str) -> Option<Self> {
        let terms = text.replace(DASHES, "+-");
        let terms = terms.strip_prefix('+').unwrap_or(&terms);
        let (mut roll, mut has_dice) = (Self::default(), false);
        for term in terms.split('+').map(str::trim) {
            match term.split_once('d') {
                Some(_) if has_dice => return None,
                Some((dice, sides)) => {
                    roll.dice = if dice.is_empty() { 1 } else { dice.trim().parse().ok()? };
                    roll.sides = sides.trim().parse().ok()?;
                    has_dice = true;
                }
                None => roll.plus += term.replacen("- ", "-", 1).parse::<f64>().ok()?,
            }
        }
        // A dash between two plain numbers marks a range, and is never a subtraction.
        let follows_number =
            |before: &str| !before.rsplit('+').next().unwrap_or(before).contains('d');
        let has_range = terms.match_indices("+-").any(|(at, _)| follows_number(&terms[..at]));
        (!has_range && roll.plus.abs() <= i32::MAX.into()).then_some(roll)
    }
}

impl FromStr for Roll {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        match Self::from_range(&lower).or_else(|| Self::from_sum(&lower)) {
            None => Err(format!(
                "`{text}` is not a damage roll; write it like \"1d2+11\" or \"12-13\", with whole \
                 dice and the lower end first"
            )),
            Some(roll) if roll.dice > Self::MOST_DICE => {
                Err(format!("`{text}` has too many dice; use at most {}", Self::MOST_DICE))
            }
            Some(roll) => Ok(roll),
        }
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self { dice: 0, sides: 0, plus } => write!(formatter, "{plus}"),
            Self { dice, sides, plus: 0.0 } => write!(formatter, "{dice}d{sides}"),
            Self { dice, sides, plus } => write!(formatter, "{dice}d{sides}{plus:+}"),
        }
    }
}

impl Serialize for Roll {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Roll {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
        .map_err(D::Error::custom)
    }
}

impl JsonSchema for Roll {
    fn schema_name() -> Cow<'static, str> {
        "Roll".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number"], "examples": ["1d2+11", "12-13"] })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn rolls_are_read_as_people_write_them() {
        for (text, dice, sides, plus) in [
            ("1d2+11", 1, 2, 11),
            ("11 + 1D2", 1, 2, 11),
            ("d6 - 10", 1, 6, -10),
            ("-3", 0, 0, -3),
            ("0d0", 0, 0, 0),
            ("2d4 − 1", 2, 4, -1),
            ("12-13", 1, 2, 11),
            ("14 - 18", 1, 5, 13),
            ("14–18", 1, 5, 13),
            ("14\u{a0}— 18", 1, 5, 13),
            ("0 to 3", 1, 4, -1),
            ("7..7", 1, 1, 6),
            ("12 - 13 +2", 1, 2, 13),
        ] {
            assert_eq!(text.parse(), Ok(Roll { dice, sides, plus: f64::from(plus) }));
        }
    }

    #[test]
    fn a_bonus_may_have_a_fraction() {
        assert_eq!("1d6+0.5".parse(), Ok(Roll { dice: 1, sides: 6, plus: 0.5 }));
    }

    #[test]
    fn malformed_rolls_are_refused() {
        for text in [
            "",
            "1d",
            "1d6+",
            "1d6+1d4",
            "-1d6",
            "1.5d6",
            "1d6+nan",
            "1d6 2",
            "1d6+1 1",
            "99999d6",
            "1d-6",
            "18-14",
            "12-13-1",
            "2+12-13",
            "12-13+1d4",
            "1.5-3",
            "-5-3",
            "13-Dec",
        ] {
            assert!(text.parse::<Roll>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn whatever_parses_is_written_back_the_same(text in "[0-9]{0,11}[dD ]?[0-9]{0,11}[-+ é]{0,2}[0-9]{0,11}") {
            if let Ok(roll) = text.parse::<Roll>() {
                prop_assert_eq!(roll.to_string().parse(), Ok(roll));
            }
        }
    }
}
