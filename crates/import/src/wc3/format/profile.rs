//! Profile and Misc text: `[section]`s of `Key=a,b,c` lines.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

/// The most headings and keys in all the files. The game's own have under a tenth as many.
const MOST_LINES: usize = 1_000_000;

/// The sections of any number of files.
#[derive(Debug, Default)]
pub struct Profile<'a> {
    sections: Vec<Section<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    by_lowercase_name: FxHashMap<String, usize>,
    lines: usize,
}

/// Keys and their values, sorted by key, then in the order read.
#[derive(Debug, Default)]
pub struct Section<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Profile<'a> {
    /// Takes in one more file. Lines that are neither a heading nor a key are skipped.
    pub fn add(&mut self, text: &'a str) -> Result<(), String> {
        let (mut section, mut opened) = (None, Vec::new());
        for line in super::lines(text).map(str::trim_ascii_start) {
            if let Some(heading) = line.strip_prefix('[') {
                section = heading.split_once(']').map(|(name, _)| self.open(name.trim_ascii()));
                opened.extend(section);
            } else if let Some(section) = section
                && !line.starts_with("//")
                && let Some(equals) = memchr::memchr(b'=', line.as_bytes())
            {
                let entry = (line[..equals].trim_ascii_end(), &line[equals + 1..]);
                self.sections[section].0.push(entry);
            } else {
                continue;
            }
            self.lines += 1;
            if self.lines > MOST_LINES {
                return Err(format!("it passes the limit of {MOST_LINES} headings and keys"));
            }
        }
        opened.sort_unstable();
        opened.dedup();
        for section in opened {
            self.sections[section].0.sort_by(|(a, _), (b, _)| compare_keys(a, b));
        }
        Ok(())
    }

    fn open(&mut self, name: &'a str) -> usize {
        *self.by_name.entry(name).or_insert_with(|| {
            self.by_lowercase_name.entry(name.to_ascii_lowercase()).or_insert(self.sections.len());
            self.sections.push(Section::default());
            self.sections.len() - 1
        })
    }

    /// The section of exactly this name, or failing that one in another letter case.
    pub fn section(&self, name: &str) -> Option<&Section<'a>> {
        let other_case = || self.by_lowercase_name.get(&name.to_ascii_lowercase());
        self.by_name.get(name).or_else(other_case).map(|&index| &self.sections[index])
    }
}

impl<'a> Section<'a> {
    /// The first value given for `key`.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.all(key).next()
    }

    /// Every value given for `key`, in any letter case, without its comment.
    pub fn all(&self, key: &str) -> impl Iterator<Item = &'a str> {
        let first = self.0.partition_point(|(name, _)| compare_keys(name, key).is_lt());
        let entries = self.0[first..].iter().take_while(|(name, _)| name.eq_ignore_ascii_case(key));
        entries.map(|&(_, value)| {
            let comment = unquoted(value, b'/').find(|&slash| value[slash..].starts_with("//"));
            value[..comment.unwrap_or(value.len())].trim_ascii()
        })
    }
}

/// The text with a new `value` for the first `key` of a section. A comment after the old value stays.
pub fn set(text: &[u8], section: &str, key: &str, value: &str) -> Vec<u8> {
    let (newline, heading) = (super::newline_of(text), format!("[{section}]"));
    let splice = |start, end, new: &str| [&text[..start], new.as_bytes(), &text[end..]].concat();
    let (mut start, mut is_inside, mut last_end) = (0, false, None);
    for line in text.split(|byte| b"\r\n".contains(byte)) {
        let bare = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        if bare.starts_with(b"[") {
            is_inside = bare
                .get(..heading.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(heading.as_bytes()));
        } else if let Some(equals) = memchr::memchr(b'=', line)
            && is_inside
            && line[..equals].trim_ascii().eq_ignore_ascii_case(key.as_bytes())
        {
            let old =
                line[equals + 1..].split(|byte| b"/;#".contains(byte)).next().unwrap_or_default();
            let from = start + equals + 1 + old.len() - old.trim_ascii_start().len();
            return splice(from, from + old.trim_ascii().len(), value);
        }
        last_end = (is_inside && !bare.is_empty()).then_some(start + line.len()).or(last_end);
        start += line.len() + 1;
    }
    match last_end {
        Some(end) => splice(end, end, &format!("{newline}{key}={value}")),
        None => {
            let gap = if text.is_empty() { "" } else { newline };
            splice(
                text.len(),
                text.len(),
                &format!("{gap}{heading}{newline}{key}={value}{newline}"),
            )
        }
    }
}

/// An order that ignores letter case. Lengths come first, since they mostly settle it.
fn compare_keys(a: &str, b: &str) -> Ordering {
    let lower = |byte: u8| byte.to_ascii_lowercase();
    a.len().cmp(&b.len()).then_with(|| a.bytes().map(lower).cmp(b.bytes().map(lower)))
}

/// The items of a value, without their quotes.
pub fn items(value: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    unquoted(value, b',').chain([value.len()]).map(move |end| {
        let item = &value[std::mem::replace(&mut start, end + 1)..end];
        item.trim_ascii().trim_matches('"')
    })
}

/// Where `mark` stands outside quotes.
fn unquoted(text: &str, mark: u8) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    text.bytes().enumerate().filter_map(move |(position, byte)| {
        is_quoted ^= byte == b'"';
        (byte == mark && !is_quoted).then_some(position)
    })
}
