//! The `.ini` files of a w3x2lni project: `[section]`s of `key = value`, with Lua's values and comments.

use std::collections::BTreeMap;
use std::ops::Range;

/// The most keys and list items in one file.
const MOST_VALUES: usize = 2_000_000;

#[derive(Debug, PartialEq)]
pub struct Section {
    pub name: String,
    pub entries: Vec<Entry>,
    /// Where the line of its last value, or else of its heading, ends.
    pub end: usize,
}

#[derive(Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    /// Of the whole value.
    pub span: Range<usize>,
    /// One, unless it is a list. A `nil` is left out.
    pub items: Vec<Item>,
}

#[derive(Debug, PartialEq)]
pub struct Item {
    /// Counted from 1.
    pub level: u32,
    pub value: Literal,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(f64),
    Text(String),
}

impl Section {
    /// The last entry with this key, in any letter case.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key))
    }

    pub fn value(&self, key: &str) -> Option<&Literal> {
        Some(&self.entry(key)?.items.first()?.value)
    }
}

pub fn parse(text: &[u8]) -> Result<Vec<Section>, String> {
    let at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut parser = Parser { text, at, values: 0 };
    parser.sections().map_err(|cause| {
        format!("line {}: {cause}", 1 + memchr::memchr_iter(b'\n', &text[..parser.at]).count())
    })
}

/// A text as the format writes it.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\0'..='\x1f' => format!("\\{:03}", letter as u8),
        _ => letter.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The text with `key` of section `name` set to the `written` value, at a `level` if it has levels.
/// A new section starts with the lines `opening`.
pub fn set(
    text: &[u8],
    [name, opening]: [&str; 2],
    key: &str,
    level: Option<u32>,
    written: &str,
) -> Result<Vec<u8>, String> {
    let newline = super::newline_of(text);
    let splice =
        |span: Range<usize>, new: &[u8]| [&text[..span.start], new, &text[span.end..]].concat();
    let sections = parse(text)?;
    let named = || sections.iter().rev().filter(|section| section.name == name);
    let entry = named().find_map(|section| section.entry(key));
    let items = entry.map_or(&[][..], |entry| &entry.items);
    let value = match (level, items.iter().rfind(|item| Some(item.level) == level)) {
        (_, Some(item)) => return Ok(splice(item.span.clone(), written.as_bytes())),
        (Some(level), _) if level > 1 || !items.is_empty() => {
            let mut levels: BTreeMap<_, _> =
                items.iter().map(|item| (item.level, &text[item.span.clone()])).collect();
            levels.insert(level, written.as_bytes());
            list(&levels)
        }
        _ => written.into(),
    };
    let line = [format!("{newline}{key} = ").as_bytes(), &value].concat();
    Ok(match (entry, named().next()) {
        (Some(entry), _) => splice(entry.span.clone(), &value),
        (_, Some(section)) => splice(section.end..section.end, &line),
        _ => {
            let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let heading = if is_bare { name.into() } else { quoted(name) };
            let gap = if text.is_empty() { "" } else { newline };
            [
                text,
                format!("{gap}[{heading}]{newline}{opening}").as_bytes(),
                &line,
                newline.as_bytes(),
            ]
            .concat()
        }
    })
}

/// As the tool writes one: in order up to nine levels, and each with its level from ten.
fn list(levels: &BTreeMap<u32, &[u8]>) -> Vec<u8> {
    let items: Vec<Vec<u8>> = match levels.keys().last().copied().unwrap_or_default() {
        last @ ..10 => (1..=last)
            .map(|level| levels.get(&level).map_or(b"nil".into(), |it| it.to_vec()))
            .collect(),
        _ => levels
            .iter()
            .map(|(level, it)| [format!("{level} = ").as_bytes(), it].concat())
            .collect(),
    };
    [b"{", &items.join(&b", "[..])[..], b"}"].concat()
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    values: usize,
}

type Parsed<T> = Result<T, &'static str>;

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn line_end(&self) -> usize {
        memchr::memchr2(b'\r', b'\n', self.rest()).map_or(self.text.len(), |end| self.at + end)
    }

    /// The first byte of the next token, past blanks and comments.
    fn peek(&mut self) -> Option<u8> {
        loop {
            self.at = self.text.len() - self.rest().trim_ascii_start().len();
            if !self.rest().starts_with(b"--") {
                return self.rest().first().copied();
            }
            self.at = self.line_end();
        }
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn sections(&mut self) -> Parsed<Vec<Section>> {
        let mut sections: Vec<Section> = Vec::new();
        while self.peek().is_some() {
            if self.eat(b'[') {
                let name = self.name()?;
                self.eat(b']').then_some(()).ok_or("a heading is one name between [ and ]")?;
                sections.push(Section { name, entries: Vec::new(), end: self.at });
                continue;
            }
            let section = sections.last_mut().ok_or("a key stands before the first [heading]")?;
            let key = self.name()?;
            self.eat(b'=').then_some(()).ok_or("a key needs `=` and a value")?;
            self.peek();
            let start = self.at;
            let items = if self.eat(b'{') { self.list()? } else { Vec::from_iter(self.item(1)?) };
            section.entries.push(Entry { key, span: start..self.at, items });
            section.end = self.at;
        }
        // Each search stops at the next section, so that one endless line is not searched many times.
        let mut limit = self.text.len();
        for section in sections.iter_mut().rev() {
            let line = memchr::memchr2(b'\r', b'\n', &self.text[section.end..limit]);
            (section.end, limit) = (line.map_or(limit, |end| section.end + end), section.end);
        }
        Ok(sections)
    }

    /// Items that stand in order, or that each give their level, as in `10 = 2.5`.
    fn list(&mut self) -> Parsed<Vec<Item>> {
        let (mut items, mut level) = (Vec::new(), 0);
        while !self.eat(b'}') {
            level += 1;
            let mut item = self.item(level)?;
            if self.eat(b'=') {
                item = match item.map(|item| item.value) {
                    Some(Literal::Number(level)) if level >= 1.0 => self.item(level as u32)?,
                    _ => return Err("a list's key is a level"),
                };
            }
            items.extend(item);
            if !self.eat(b',') && self.peek() != Some(b'}') {
                return Err("a list needs `,` or `}` here");
            }
        }
        Ok(items)
    }

    fn item(&mut self, level: u32) -> Parsed<Option<Item>> {
        let (first, start) = (self.peek(), self.at);
        let value = match (first, self.name()?) {
            (Some(b'"' | b'\'' | b'['), text) => Literal::Text(text),
            (_, word) => match (&*word, word.parse::<f64>()) {
                ("nil", _) => return Ok(None),
                ("true" | "false", _) => Literal::Number((word == "true").into()),
                (_, Ok(number)) if number.is_finite() => Literal::Number(number),
                // A bare word on a later line is the next key, and this one's value is missing.
                _ if self.rest().trim_ascii_start().starts_with(b"=") => {
                    return Err("the key before this one has no value");
                }
                _ => Literal::Text(word),
            },
        };
        Ok(Some(Item { level, value, span: start..self.at }))
    }

    /// A bare word or a string.
    fn name(&mut self) -> Parsed<String> {
        self.values += 1;
        let is_end = |byte: &u8| byte.is_ascii_whitespace() || b"[]{}=,:\"'".contains(byte);
        let bytes = match self.peek().ok_or("the file is cut off")? {
            _ if self.values > MOST_VALUES => return Err("the file has too many values"),
            quote @ (b'"' | b'\'') => self.string(quote)?,
            b'[' => self.long_string()?.into(),
            _ => {
                let word = self.rest().split(is_end).next().unwrap_or_default();
                let length = word.windows(2).position(|pair| pair == b"--").unwrap_or(word.len());
                self.at += length;
                (length > 0).then(|| word[..length].into()).ok_or("a word is missing here")?
            }
        };
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn string(&mut self, quote: u8) -> Parsed<Vec<u8>> {
        let (mut bytes, mut rest) = (Vec::new(), &self.rest()[1..]);
        loop {
            let (byte, length) = match rest {
                [] | [b'\n', ..] => return Err("this string never ends"),
                [byte, ..] if *byte == quote => break,
                [b'\\', b'0'..=b'9', ..] => {
                    let digits = rest[1..].iter().take(3).take_while(|it| it.is_ascii_digit());
                    let add = |sum: u8, digit: &u8| sum.wrapping_mul(10).wrapping_add(digit - b'0');
                    (digits.clone().fold(0, add), 1 + digits.count())
                }
                [b'\\', b'\r', b'\n', ..] => (b'\n', 3),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b'r', ..] => (b'\r', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', byte, ..] => (*byte, 2),
                [byte, ..] => (*byte, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        self.at = self.text.len() - rest.len() + 1;
        Ok(bytes)
    }

    /// As in `[=[text]=]`, with any number of `=`. A line break at its start is no part of it.
    fn long_string(&mut self) -> Parsed<&'a [u8]> {
        let marks = self.rest()[1..].iter().take_while(|&&byte| byte == b'=').count();
        let body = self.rest()[1 + marks..].strip_prefix(b"[").ok_or("a value is missing here")?;
        let close = format!("]{}]", "=".repeat(marks));
        let length =
            memchr::memmem::find(body, close.as_bytes()).ok_or("this string never ends")?;
        self.at += 2 * close.len() + length;
        let text = &body[..length];
        Ok(text.strip_prefix(b"\r\n").or(text.strip_prefix(b"\n")).unwrap_or(text))
    }
}
