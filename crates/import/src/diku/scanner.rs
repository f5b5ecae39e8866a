//! The words, lines and strings that world files are made of.

use std::ops::Range;

use warmath_core::Problem;
use warmath_rounds::Roll;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn expected(self, wanted: &str) -> Problem {
        const SHOWN: usize = 60;
        let found = match self.text.lines().next() {
            None => "the end of the file".into(),
            Some(text) => format!("`{}`", &text[..text.floor_char_boundary(SHOWN)]),
        };
        Problem::new(format!("expected {wanted}, found {found}")).within(self.span())
    }

    pub fn number(self) -> Result<i64, Problem> {
        self.text.parse::<i32>().map(i64::from).map_err(|_| self.expected("a whole number"))
    }

    /// Files have all three of its parts, as in `2d6+0`.
    pub fn roll(self) -> Result<Roll, Problem> {
        let roll = self.text.parse::<Roll>().ok().filter(|it| it.plus.fract() == 0.0);
        roll.filter(|_| self.text.contains(['d', 'D']))
            .ok_or_else(|| self.expected("a roll such as `2d6+3`"))
    }

    /// The number of a `#3001`.
    pub fn vnum(self) -> Result<i64, Problem> {
        let number = self.text.strip_prefix('#').and_then(|it| it.trim().parse::<u32>().ok());
        number.map(i64::from).ok_or_else(|| self.expected("`#` and a number"))
    }

    pub fn words(self) -> Vec<Token<'a>> {
        let mut scanner = Scanner { text: self.text, at: 0 };
        let words =
            std::iter::from_fn(|| Some(scanner.bare_word()).filter(|it| !it.text.is_empty()));
        words.map(|word| Token { start: self.start + word.start, ..word }).collect()
    }
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    /// In bytes.
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The next `length` bytes.
    fn take(&mut self, length: usize) -> Token<'a> {
        self.at += length;
        Token { text: &self.text[self.at - length..self.at], start: self.at - length }
    }

    /// What follows any spaces and empty lines, which are passed over.
    pub fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    /// Without its spaces at the end. Some editors and ROM itself end a line with a bare carriage return.
    pub fn rest_of_line(&mut self) -> Token<'a> {
        let rest = &self.text[self.at..];
        self.take(rest.split(['\n', '\r']).next().unwrap_or(rest).trim_end().len())
    }

    /// The next line that is neither empty nor a comment. Empty at the end of the file.
    pub fn line(&mut self) -> Token<'a> {
        while self.rest().starts_with('*') {
            self.rest_of_line();
        }
        self.rest_of_line()
    }

    pub fn peek_line(&self) -> Token<'a> {
        Self { ..*self }.line()
    }

    fn bare_word(&mut self) -> Token<'a> {
        let rest = self.rest();
        self.take(rest.find(char::is_whitespace).unwrap_or(rest.len()))
    }

    /// In quotes if it has spaces. Empty at the end of the file.
    pub fn word(&mut self) -> Token<'a> {
        let rest = self.rest();
        let quote = rest.chars().next().filter(|it| ['\'', '"'].contains(it));
        match quote.and_then(|quote| rest[1..].split_once(quote)) {
            Some((word, _)) => Token { text: word, start: self.take(word.len() + 2).start + 1 },
            None => self.bare_word(),
        }
    }

    /// Up to a `~`. If it `ends_line`, any other is part of the string.
    pub fn string(&mut self, ends_line: bool) -> Result<Token<'a>, Problem> {
        let rest = self.rest();
        let is_end = |&at: &usize| {
            !ends_line
                || rest[at + 1..]
                    .trim_start_matches([' ', '\t'])
                    .chars()
                    .next()
                    .is_none_or(|it| "\r\n".contains(it))
        };
        let Some(length) = rest.match_indices('~').map(|(at, _)| at).find(is_end) else {
            let problem =
                Problem::new("the file ends before this text does").help("end it with `~`");
            return Err(problem.within(self.rest_of_line().span()));
        };
        let string = self.take(length);
        self.at += 1;
        Ok(string)
    }
}
