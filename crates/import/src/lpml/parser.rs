//! LPML's grammar and includes (M106 to M109).

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use warmath_core::Problem;

use super::{FileProblem, mob, scalars, text_of};
use crate::files::Files;

/// Of lists and objects inside each other.
const DEEPEST: usize = 64;
/// For one file, with all that it includes.
const MOST_INCLUDES: usize = 1000;
const MOST_BYTES: usize = 4 << 20;

/// One parsed file.
#[derive(Clone, Debug)]
pub struct Document {
    pub value: Value,
    pub file: PathBuf,
    /// Of the library that it is in.
    pub root: PathBuf,
    /// Every file that it took in.
    pub includes: Vec<PathBuf>,
    pub text: String,
    /// Where each of the outermost keys stands, if it is in the file itself.
    keys: Vec<(String, Range<usize>)>,
}

/// Where a value stands.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub path: Vec<String>,
    pub range: Range<usize>,
    pub has_comma: bool,
}

impl Document {
    /// Places a problem at the key that its path starts with, or else at the top.
    pub(super) fn locate(&self, problem: Problem) -> Box<FileProblem> {
        let key = self.keys().filter(|(name, _)| problem.path.0.first() == Some(name)).last();
        let span = key.map_or(0..0, |(_, span)| span);
        Box::new(FileProblem { problem, file: self.file.clone(), text: self.text.clone(), span })
    }

    /// Where each of the outermost keys stands, under each name that a problem may give it.
    pub fn keys(&self) -> impl Iterator<Item = (String, Range<usize>)> {
        self.keys.iter().flat_map(|(key, span)| mob::names_of(key).map(|name| (name, span.clone())))
    }
}

/// Parses the `text` of `file`. Its includes are read from `files`, and must lie under `root`.
pub fn parse(
    text: &str,
    file: &Path,
    root: &Path,
    files: &dyn Files,
) -> Result<Document, Box<FileProblem>> {
    parse_noting(text, file, root, files, None)
}

/// Where the values of the file itself stand, each after those that it holds.
pub(super) fn spans(text: &str, file: &Path, root: &Path, files: &dyn Files) -> Parsed<Vec<Span>> {
    let mut spans = Vec::new();
    parse_noting(text, file, root, files, Some(&mut spans))?;
    Ok(spans)
}

fn parse_noting<'a>(
    text: &str,
    file: &Path,
    root: &'a Path,
    files: &'a dyn Files,
    spans: Option<&'a mut Vec<Span>>,
) -> Parsed<Document> {
    let mut parser = Parser {
        source: Source { file: file.into(), text: text.into(), at: 0 },
        outer: Vec::new(),
        root,
        files,
        includes: Vec::new(),
        bytes: text.len(),
        keys: Vec::new(),
        path: Vec::new(),
        spans,
        end: 0,
        include_start: 0,
    };
    parser.check_size()?;
    let value = parser.placed_value(None)?;
    if parser.peek()?.is_some() {
        return Err(parser.fail(1, "there is text after the end of the definition", "remove it"));
    }
    let Parser { source: Source { file, text, .. }, includes, keys, .. } = parser;
    Ok(Document { value, file, root: root.into(), includes, text, keys })
}

struct Source {
    file: PathBuf,
    text: String,
    at: usize,
}

struct Parser<'a> {
    source: Source,
    /// The files that wait for an include to end, outermost first.
    outer: Vec<Source>,
    root: &'a Path,
    files: &'a dyn Files,
    includes: Vec<PathBuf>,
    bytes: usize,
    keys: Vec<(String, Range<usize>)>,
    /// The keys that lead to the value being read.
    path: Vec<String>,
    /// Kept only for an edit.
    spans: Option<&'a mut Vec<Span>>,
    /// Of the last token that was read in the file itself.
    end: usize,
    /// Of the last include in the file itself.
    include_start: usize,
}

type Parsed<T> = Result<T, Box<FileProblem>>;

impl Parser<'_> {
    fn rest(&self) -> &str {
        &self.source.text[self.source.at..]
    }

    fn place(&self, length: usize, problem: Problem) -> Box<FileProblem> {
        let Source { file, text, at } = &self.source;
        let span = *at..text.ceil_char_boundary(at + length);
        Box::new(FileProblem { problem, file: file.clone(), text: text.clone(), span })
    }

    fn fail(&self, length: usize, message: impl AsRef<str>, help: &str) -> Box<FileProblem> {
        self.place(length, Problem::new(message.as_ref()).help(help))
    }

    fn check_size(&self) -> Parsed<()> {
        if self.bytes > MOST_BYTES || self.includes.len() > MOST_INCLUDES {
            let most = format!("{} MB or {MOST_INCLUDES} includes", MOST_BYTES >> 20);
            return Err(self.fail(
                1,
                format!("the definition has more than {most}"),
                "split it up",
            ));
        }
        Ok(())
    }

    /// The first letter of the next token, past blanks and comments and into or out of includes.
    fn peek(&mut self) -> Parsed<Option<char>> {
        loop {
            let blank = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
            self.source.at = self.source.text.len() - self.rest().trim_start_matches(blank).len();
            let rest = self.rest();
            if rest.starts_with("//") {
                self.source.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let open = || self.fail(2, "this comment never ends", "close it with */");
                self.source.at += comment.find("*/").ok_or_else(open)? + 4;
            } else if rest.is_empty() {
                let Some(outer) = self.outer.pop() else { return Ok(None) };
                self.source = outer;
            } else if !self.enter_include()? {
                return Ok(self.rest().chars().next());
            }
        }
    }

    /// False if the next token is no include, or names a file that does not exist (M108).
    fn enter_include(&mut self) -> Parsed<bool> {
        let is_include = self.rest().starts_with("\"#") || self.rest().starts_with("'#");
        let Some(written) = is_include.then(|| scalars::quoted(self.rest())).flatten() else {
            return Ok(false);
        };
        let (name, length) = (&written[1..], written.len() + 2);
        let folder = self.source.file.parent().filter(|_| !name.starts_with('/'));
        let mut file = folder.unwrap_or(self.root).to_owned();
        for part in name.split(['/', '\\']).filter(|part| !["", "."].contains(part)) {
            if part == ".." { _ = file.pop() } else { file.push(part) }
        }
        if !file.starts_with(self.root) {
            let message = format!("`{name}` is outside the library at `{}`", self.root.display());
            return Err(self.fail(length, message, "write \\# if it is plain text"));
        }
        if self.outer.iter().chain([&self.source]).any(|open| open.file == file) {
            return Err(self.fail(
                length,
                format!("`{name}` includes itself"),
                "remove this include",
            ));
        }
        let text = text_of(self.files, &file).map_err(|problem| self.place(length, problem))?;
        let Some(text) = text else { return Ok(false) };
        self.bytes += text.len();
        self.includes.push(file.clone());
        self.check_size()?;
        if self.outer.is_empty() {
            self.include_start = self.source.at;
        }
        self.advance(length);
        self.outer.push(std::mem::replace(&mut self.source, Source { file, text, at: 0 }));
        Ok(true)
    }

    fn eat(&mut self, wanted: char) -> Parsed<bool> {
        let is_next = self.peek()? == Some(wanted);
        if is_next {
            self.advance(1);
        }
        Ok(is_next)
    }

    /// Passes a token.
    fn advance(&mut self, length: usize) {
        self.source.at += length;
        if self.outer.is_empty() {
            self.end = self.source.at;
        }
    }

    /// The value under `key`, with a note of where it stands. One that is included stands where its include does.
    fn placed_value(&mut self, key: Option<String>) -> Parsed<Value> {
        self.path.extend(key);
        let (is_own, includes) = (self.outer.is_empty(), self.includes.len());
        self.peek()?;
        let start =
            if self.includes.len() == includes { self.source.at } else { self.include_start };
        let value = self.value(self.path.len())?;
        if is_own && self.spans.is_some() {
            let (range, has_comma) = (start..self.end, self.peek()? == Some(','));
            let path = self.path.clone();
            if let Some(spans) = &mut self.spans {
                spans.push(Span { path, range, has_comma });
            }
        }
        self.path.pop();
        Ok(value)
    }

    fn value(&mut self, depth: usize) -> Parsed<Value> {
        match self.peek()? {
            Some('{' | '[') if depth == DEEPEST => {
                Err(self.fail(1, format!("this is nested more than {DEEPEST} deep"), "flatten it"))
            }
            Some('{') => {
                let mut object = Map::new();
                self.sequence('}', |parser| {
                    let key = parser.key(depth)?;
                    object.insert(key.clone(), parser.placed_value(Some(key))?);
                    Ok(())
                })?;
                Ok(object.into())
            }
            Some('[') => {
                let mut list = Vec::new();
                self.sequence(']', |parser| {
                    parser.placed_value(Some(list.len().to_string())).map(|value| list.push(value))
                })?;
                Ok(list.into())
            }
            Some('"' | '\'') => self.strings().map(Value::from),
            _ => self.word(),
        }
    }

    /// The members between an opening bracket and `close`.
    fn sequence(
        &mut self,
        close: char,
        mut member: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        self.source.at += 1;
        while !self.eat(close)? {
            if self.rest().is_empty() {
                return Err(self.fail(
                    0,
                    format!("the file ends before the closing `{close}`"),
                    "add it",
                ));
            }
            member(self)?;
            if !self.eat(',')? && self.peek()?.is_some_and(|next| next != close) {
                let message = format!("expected `,` or `{close}` before this");
                return Err(self.fail(1, message, "add the missing comma"));
            }
        }
        Ok(())
    }

    /// A key and its colon.
    fn key(&mut self, depth: usize) -> Parsed<String> {
        let start = self.source.at;
        let key = if self.rest().starts_with(['"', '\'']) {
            self.string()?
        } else {
            let rest = self.rest();
            let key = rest[..rest.find([':', '\n']).unwrap_or(rest.len())].trim_end().to_owned();
            if key.is_empty() || key.starts_with([',', '[', ']', '{']) {
                return Err(self.fail(1, "expected a key", "write each entry as `key: value,`"));
            }
            self.source.at += key.len();
            key
        };
        if depth == 0 && self.outer.is_empty() {
            self.keys.push((key.clone(), start..self.source.at));
        }
        if !self.eat(':')? {
            return Err(self.fail(1, format!("expected `:` after `{key}`"), "write `key: value,`"));
        }
        Ok(key)
    }

    fn string(&mut self) -> Parsed<String> {
        let open = || self.fail(1, "this string never ends", "close it with the same quote");
        let written = scalars::quoted(self.rest()).ok_or_else(open)?;
        let length = written.len() + 2;
        let text = scalars::string(written).map_err(|escape| {
            self.fail(
                length,
                format!("the escape `{escape}` is not valid"),
                "write \\\\ for a backslash",
            )
        })?;
        self.advance(length);
        Ok(text)
    }

    /// Adjacent strings (M107).
    fn strings(&mut self) -> Parsed<String> {
        let mut text = self.string()?;
        while matches!(self.peek()?, Some('"' | '\'')) {
            if !text.ends_with('\n') {
                text.push(' ');
            }
            text += &self.string()?;
        }
        Ok(text)
    }

    fn word(&mut self) -> Parsed<Value> {
        let is_end = |letter: char| letter.is_whitespace() || ",:[]{}/\"'".contains(letter);
        let word = self.rest().split(is_end).next().unwrap_or_default();
        let value = scalars::word(word).ok_or_else(|| match word {
            _ if self.rest().is_empty() => {
                self.fail(0, "the file ends before its value", "add one")
            }
            "" => self.fail(1, "a value is missing here", "give one, or remove the extra comma"),
            _ => self.fail(
                word.len(),
                format!("`{word}` is not a value"),
                "put text in plain quotes",
            ),
        })?;
        self.advance(word.len());
        Ok(value)
    }
}
