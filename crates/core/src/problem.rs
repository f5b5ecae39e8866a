//! Bad input: what is wrong, where in the document, and what to do about it.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The keys and list positions that lead to a value, as in `sides.0.army`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(pub Vec<String>);

impl Path {
    pub fn join(&self, key: impl Display) -> Self {
        Self(self.0.iter().cloned().chain([key.to_string()]).collect())
    }

    /// Splits a path as people type it: at dots, but for those of a key in double quotes.
    pub fn parse(dotted: &str) -> Self {
        let stretches = dotted.split('"').zip([false, true].into_iter().cycle());
        let keys = |(text, is_quoted): (&str, bool)| {
            if is_quoted { vec![text.into()] } else { Self::from(text).0 }
        };
        Self(stretches.flat_map(keys).collect())
    }

    /// Undoes [`Path::parse`].
    pub fn dotted(&self) -> String {
        let quoted =
            |key: &String| if key.contains('.') { format!("\"{key}\"") } else { key.clone() };
        self.0.iter().map(quoted).collect::<Vec<_>>().join(".")
    }
}

/// Splits at dots.
impl From<&str> for Path {
    fn from(dotted: &str) -> Self {
        Self(dotted.split('.').filter(|key| !key.is_empty()).map(String::from).collect())
    }
}

impl Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.join("."))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// Empty if it has no one place. It may lead to a key that is missing.
    pub path: Path,
    pub message: String,
    pub help: Option<String>,
    /// The last key of `path` is at fault, and not the value under it.
    #[serde(skip)]
    pub is_unknown_key: bool,
    /// The bytes at fault, where the value is a text such as a formula.
    #[serde(skip)]
    pub part: Option<Range<usize>>,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self {
            path: Path::default(),
            message: message.to_string(),
            help: None,
            is_unknown_key: false,
            part: None,
        }
    }

    pub fn at(self, path: impl Into<Path>) -> Self {
        Self { path: path.into(), ..self }
    }

    pub fn within(self, part: Range<usize>) -> Self {
        Self { part: Some(part), ..self }
    }

    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    pub fn unknown_key<'a>(key: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { is_unknown_key: true, ..Self::unknown("key", key, known) }
    }

    /// `word` is not one of the `known` names for a `kind` of thing.
    pub fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 30;
        let known: Vec<_> = known.into_iter().collect();
        let quoted = |names: &[&str], gap| {
            names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(gap)
        };
        let problem = Self::new(format!("unknown {kind} `{word}`"));
        match nearest(word, known.iter().copied()) {
            near if !near.is_empty() => {
                problem.help(format!("did you mean {}?", quoted(&near, " or ")))
            }
            _ if (1..=LISTED).contains(&known.len()) => {
                problem.help(format!("use one of {}", quoted(&known, ", ")))
            }
            _ => problem,
        }
    }
}

/// Up to three names that `word` may be a slip for, the likeliest first.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const LONGEST_SLIP: usize = 100;
    let word: String = word.to_lowercase().chars().take(LONGEST_SLIP).collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let spelling = (strsim::jaro_winkler(&word, &name)
            + strsim::normalized_damerau_levenshtein(&word, &name))
            / 2.0;
        let is_part =
            word.len() > 2 && name.len() > 2 && (name.contains(&word) || word.contains(&name));
        if is_part { 0.6 + 0.4 * spelling } else { spelling }
    };
    let mut scored: Vec<_> = known.into_iter().map(|name| (likeness(name), name)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    let best = scored.first().map_or(0.0, |&(score, _)| score);
    scored
        .into_iter()
        .take(3)
        .filter(|&(score, _)| score >= 0.65 && score >= best - 0.1)
        .map(|(_, name)| name)
        .collect()
}

impl Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.0.is_empty() {
            write!(formatter, "{}: ", self.path)?;
        }
        formatter.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, " ({help})"))
    }
}

impl std::error::Error for Problem {}

/// Everything that is wrong with a document. Never empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// Puts those that have no place yet at `path`.
    pub fn or_at(self, path: &Path) -> Self {
        let place = |problem: Problem| {
            if problem.path.0.is_empty() { problem.at(path.clone()) } else { problem }
        };
        Self(self.0.into_iter().map(place).collect())
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_suggests_the_nearest_name() {
        let problem = Problem::unknown("key", "armour", ["hp", "armor", "mana"]);
        assert_eq!(problem.to_string(), "unknown key `armour` (did you mean `armor`?)");
    }

    #[test]
    fn an_unrelated_word_lists_the_choices() {
        let problem = Problem::unknown("tactic", "zerg", ["hold", "kite"]);
        assert_eq!(problem.help.unwrap(), "use one of `hold`, `kite`");
    }
}
