//! Warcraft III and OpenRealm, on the built-in roster or on a game's tables and a map.

use warmath_core::{Problem, Ruleset};
use warmath_import::wc3::{DataSet, Request, find_install, load, needs_game};
use warmath_wc3::{Profile, Wc3};

use super::Notes;
use crate::{Error, PlacedProblem, Stock};

pub fn open(stock: &Stock, notes: &mut Notes) -> Result<Box<dyn Ruleset>, Error> {
    let profile = if stock.rules == "openrealm" { Profile::OpenRealm } else { Profile::Retail };
    let data_set = stock.data_set.as_deref().map(str::parse).transpose();
    let data_set = data_set.map_err(|problem: Problem| problem.at("data_set"))?;
    // Without a map, results must not depend on what a machine happens to have installed.
    let map = stock.map.as_deref().filter(|_| stock.patch.is_none());
    let game = stock.game.clone().or_else(|| find_install(&*stock.files, Some(map?)));
    let definitions = match &game {
        None => built_in(stock, data_set)?,
        Some(_) if stock.patch.is_some() => {
            let problem = Problem::new("`patch` chooses a built-in roster, which `game` replaces");
            return Err(problem.at("patch").help("give only one of them").into());
        }
        Some(game) => {
            let loaded =
                load(&Request { game, map: stock.map.as_deref(), data_set, files: &*stock.files })?;
            notes.warnings.extend(loaded.warnings.into_iter().map(PlacedProblem::from));
            loaded.stock
        }
    };
    Ok(Box::new(Wc3::new(definitions, profile)))
}

fn built_in(stock: &Stock, data_set: Option<DataSet>) -> Result<warmath_wc3::Stock, Problem> {
    if stock.map.is_some() {
        return Err(needs_game());
    }
    if data_set == Some(DataSet::Custom) {
        let problem = Problem::new("the built-in roster has only the melee data set");
        return Err(problem.at("data_set").help("give the game's own tables with `--game`"));
    }
    let patch = stock.patch.as_deref().map(str::parse).transpose();
    let patch = patch.map_err(|problem: Problem| problem.at("patch"))?;
    Ok(warmath_wc3::Stock::builtin(patch.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn data([patch, data_set, game, map]: [&str; 4]) -> Result<String, String> {
        let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        let stock = Stock {
            patch: given(patch),
            data_set: given(data_set),
            game: given(game).map(Into::into),
            map: given(map).map(Into::into),
            ..Stock::default()
        };
        open(&stock, &mut Notes::default())
            .map(|rules| rules.data())
            .map_err(|error| error.to_string())
    }

    #[test]
    fn the_roster_is_chosen_by_patch() {
        assert_eq!(data(["", "", "", ""]).unwrap(), "built-in roster, patch 1.27");
        assert_eq!(data(["2.0", "melee", "", ""]).unwrap(), "built-in roster, patch 2.0");
    }

    #[test]
    fn choices_that_cannot_be_met_are_refused() {
        for (choices, cause) in [
            (["1.31", "", "", ""], "patch `1.31` is not built in"),
            (["2.0", "", "tables", ""], "which `game` replaces"),
            (["", "custom", "", ""], "only the melee data set"),
            (["", "mele", "", ""], "did you mean `melee`?"),
            (["", "", "", "a.w3x"], "no installed game was found"),
        ] {
            let refusal = data(choices).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
