//! A Spell Book stands for the abilities that it holds.

use crate::definition::{Cell, Stock};

const SPELL_BOOK: &str = "Aspb";
/// Books within books are opened this deep, so that one which holds itself still ends.
const DEEPEST: usize = 3;

/// `names`, with each book replaced by its abilities. A book that names an unknown one stays as well, and is
/// listed as unsimulated.
pub(super) fn opened<'a>(stock: &'a Stock, names: &'a [String]) -> Vec<&'a str> {
    let contents = |name: &str| {
        let book = &stock.abilities.find(name).ok()?.definition;
        let is_book = book.code == SPELL_BOOK && book.enabled && book.does.is_none();
        Some(match book.data_a.all().first().filter(|_| is_book)? {
            Cell::Text(ids) => ids.split(',').map(str::trim).filter(|id| !id.is_empty()).collect(),
            Cell::Number(_) => Vec::new(),
        })
    };
    let (mut opened, mut waiting) =
        (Vec::new(), names.iter().map(String::as_str).collect::<Vec<_>>());
    for depth in 0..=DEEPEST {
        for name in std::mem::take(&mut waiting) {
            let Some(held) = contents(name).filter(|_| depth < DEEPEST) else {
                opened.push(name);
                continue;
            };
            let (known, unknown): (Vec<_>, Vec<_>) =
                held.into_iter().partition(|id| stock.abilities.find(id).is_ok());
            opened.extend((!unknown.is_empty()).then_some(name));
            for id in known {
                waiting.extend((!waiting.contains(&id)).then_some(id));
            }
        }
    }
    opened
}
