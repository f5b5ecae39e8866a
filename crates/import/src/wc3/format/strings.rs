//! `war3map.wts`: the texts that `TRIGSTR_12` stands for.

use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub struct Strings<'a>(pub FxHashMap<u32, &'a str>);

impl<'a> Strings<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let mut blocks = FxHashMap::default();
        // The number of the block being read, and where its text starts.
        let mut open: Option<(u32, Option<usize>)> = None;
        let mut position = 0;
        for line in text.split_inclusive('\n') {
            let end = position + line.len();
            match open {
                Some((number, Some(start))) if line.starts_with('}') => {
                    let block = text[start..position].trim_end_matches(['\r', '\n']);
                    blocks.entry(number).or_insert(block);
                    open = None;
                }
                Some((_, Some(_))) => {}
                Some((number, None)) if line.starts_with('{') => open = Some((number, Some(end))),
                _ => open = heading(line).map(|number| (number, None)).or(open),
            }
            position = end;
        }
        match open {
            Some((number, _)) => Err(format!("it is cut off in STRING {number}")),
            None => Ok(Self(blocks)),
        }
    }

    /// The block that `text` refers to, or else `text` itself.
    pub fn resolve(&self, text: &'a str) -> &'a str {
        self.get(text).unwrap_or(text)
    }

    pub fn get(&self, reference: &str) -> Option<&'a str> {
        self.0.get(&reference.strip_prefix("TRIGSTR_")?.parse().ok()?).copied()
    }
}

fn heading(line: &str) -> Option<u32> {
    line.trim_start().strip_prefix("STRING")?.split_whitespace().next()?.parse().ok()
}
