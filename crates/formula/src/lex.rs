//! Cuts a formula into tokens.

use std::ops::Range;

use warmath_core::Problem;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Number(f64),
    /// Their count and sides.
    Dice(f64, f64),
    Name(&'a str),
    /// Without its quotes.
    Word(&'a str),
    Mark(&'a str),
    End,
}

/// The longer first, where one starts another.
const MARKS: [&str; 17] =
    ["//", "==", "!=", "<=", ">=", "+", "-", "*", "/", "^", "<", ">", "(", ")", "[", "]", ","];

/// The token at or after byte `from`, and where it lies.
pub(crate) fn token(text: &str, from: usize) -> Result<(Token<'_>, Range<usize>), Problem> {
    let rest = text[from..].trim_start();
    let start = text.len() - rest.len();
    let refuse = |length: usize, message: String, help: &str| {
        Err(Problem::new(message).help(help).within(start..start + length))
    };
    let is_of_name = |letter: char| letter.is_alphanumeric() || "_.$".contains(letter);
    let (token, length) = match rest.chars().next() {
        None => (Token::End, 0),
        Some(quote @ ('\'' | '"')) => match rest[1..].split_once(quote) {
            Some((word, _)) => (Token::Word(word), word.len() + 2),
            None => {
                return refuse(1, "this quote is never closed".into(), "write a word as 'fire'");
            }
        },
        Some(first) if is_of_name(first) => {
            let end = |from: usize| {
                rest[from..].find(|letter| !is_of_name(letter)).map_or(rest.len(), |it| from + it)
            };
            let mut word = &rest[..end(0)];
            // The sign of an exponent, as in `1e-3`.
            if first.is_ascii_digit()
                && word.ends_with(['e', 'E'])
                && rest[word.len()..].starts_with(['+', '-'])
            {
                word = &rest[..end(word.len() + 1)];
            }
            let number = word.parse().ok().filter(|number: &f64| number.abs() <= crate::LARGEST);
            match (dice(word), number) {
                (Some(dice), _) => (dice, word.len()),
                _ if !first.is_ascii_digit() && first != '.' => (Token::Name(word), word.len()),
                (_, Some(number)) if rest[word.len()..].starts_with('%') => {
                    (Token::Number(number / 100.0), word.len() + 1)
                }
                (_, Some(number)) => (Token::Number(number), word.len()),
                _ => {
                    let help = "write 12, 0.5, 25%, 2d6 or 2 * level, with numbers up to 1e15";
                    return refuse(word.len(), format!("`{word}` is not a number or a roll"), help);
                }
            }
        }
        Some(first) => match MARKS.into_iter().find(|mark| rest.starts_with(mark)) {
            Some(mark) => (Token::Mark(mark), mark.len()),
            None => {
                let message = format!("a formula cannot have `{first}`");
                return refuse(first.len_utf8(), message, in_place_of(first));
            }
        },
    };
    Ok((token, start..start + length))
}

/// `2d6` or `d20`.
pub(crate) fn dice(word: &str) -> Option<Token<'_>> {
    let (count, sides) = word.split_once(['d', 'D'])?;
    let count = if count.is_empty() { 1 } else { count.parse::<u64>().ok()? };
    Some(Token::Dice(count as f64, sides.parse::<u64>().ok()? as f64))
}

/// What this language has for the marks of others.
fn in_place_of(mark: char) -> &'static str {
    match mark {
        '=' => "compare with `==`",
        '&' | '|' | '!' => "write `and`, `or` and `not`",
        '?' | ':' => "write `if(condition, then, otherwise)`",
        '%' => "write 25% with no space, or `mod(a, b)` for a remainder",
        _ => "its marks are + - * / // ^ == != < <= > >= ( ) [ ] and the comma",
    }
}
