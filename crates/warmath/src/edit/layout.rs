//! Where each header, key, list item and comment of a TOML text lies.

use std::ops::Range;

use toml_parser::parser::{Event, EventKind, parse_document};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `[a.b]` or `[[a.b]]`, without the lines under it.
    Header,
    /// `a.b = 1` on a line of its own.
    Line,
    /// A key and its value, or a list's item, between brackets.
    Item,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    /// From the top of the document, with positions in lists.
    pub path: Vec<String>,
    /// How much of the path is that of the header or brackets that it stands in.
    pub depth: usize,
    pub span: Range<usize>,
    pub value_start: usize,
    /// The end of the comma that follows an item.
    pub comma_end: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Layout {
    /// In the order in which they start.
    pub entries: Vec<Entry>,
    pub comments: Vec<Range<usize>>,
}

/// Brackets that are not closed yet.
struct Open {
    entry: usize,
    items: usize,
    last_item: usize,
}

impl Layout {
    /// `text` is valid TOML.
    pub fn of(text: &str) -> Self {
        let (source, mut events) = (toml_parser::Source::new(text), Vec::<Event>::new());
        parse_document(&source.lex().into_vec(), &mut events, &mut ());
        let mut layout = Self::default();
        let (mut section, mut open) = (Vec::new(), Vec::<Open>::new());
        let (mut keys, mut start) = (Vec::new(), None);
        for event in events {
            let span = event.span().start()..event.span().end();
            match event.kind() {
                EventKind::Comment => layout.comments.push(span),
                EventKind::StdTableOpen | EventKind::ArrayTableOpen => start = Some(span.start),
                EventKind::SimpleKey => {
                    let mut key = String::new();
                    source.get(event).inspect(|raw| raw.decode_key(&mut key, &mut ()));
                    keys.push(key);
                    start.get_or_insert(span.start);
                }
                EventKind::StdTableClose | EventKind::ArrayTableClose => {
                    let adds_a_table = event.kind() == EventKind::ArrayTableClose;
                    section = layout.header_path(text, std::mem::take(&mut keys), adds_a_table);
                    let start = start.take().unwrap_or(span.start);
                    layout.push(Kind::Header, section.clone(), 0, start..span.end, start);
                }
                EventKind::Scalar | EventKind::ArrayOpen | EventKind::InlineTableOpen => {
                    let (kind, parent) = match open.last_mut() {
                        None => (Kind::Line, &section),
                        Some(Open { entry, items, last_item }) => {
                            keys.extend(start.is_none().then(|| items.to_string()));
                            (*items, *last_item) = (*items + 1, layout.entries.len());
                            (Kind::Item, &layout.entries[*entry].path)
                        }
                    };
                    let (path, depth) =
                        ([&parent[..], &std::mem::take(&mut keys)].concat(), parent.len());
                    if event.kind() != EventKind::Scalar {
                        open.push(Open { entry: layout.entries.len(), items: 0, last_item: 0 });
                    }
                    let whole = start.take().unwrap_or(span.start)..span.end;
                    layout.push(kind, path, depth, whole, span.start);
                }
                EventKind::ValueSep => {
                    open.last()
                        .inspect(|it| layout.entries[it.last_item].comma_end = Some(span.end));
                }
                EventKind::ArrayClose | EventKind::InlineTableClose => {
                    open.pop().inspect(|it| layout.entries[it.entry].span.end = span.end);
                }
                _ => {}
            }
        }
        layout
    }

    fn push(
        &mut self,
        kind: Kind,
        path: Vec<String>,
        depth: usize,
        span: Range<usize>,
        value_start: usize,
    ) {
        self.entries.push(Entry { kind, path, depth, span, value_start, comma_end: None });
    }

    /// A header's key that names a list of tables means the latest of them.
    fn header_path(&self, text: &str, keys: Vec<String>, adds_a_table: bool) -> Vec<String> {
        let (mut path, count) = (Vec::new(), keys.len());
        for (index, key) in keys.into_iter().enumerate() {
            path.push(key);
            let is_member = |it: &&Entry| {
                it.kind == Kind::Header
                    && text[it.span.clone()].starts_with("[[")
                    && it.path[..it.path.len() - 1] == path
            };
            let tables = self.entries.iter().filter(is_member).count();
            let is_new = adds_a_table && index + 1 == count;
            path.extend((tables + usize::from(is_new)).checked_sub(1).map(|it| it.to_string()));
        }
        path
    }

    pub fn at(&self, path: &[String]) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.path == path)
    }

    /// The entries at or below `path`, without the items inside them.
    pub fn under(&self, path: &[String]) -> Vec<&Entry> {
        let is_outermost = |it: &Entry| it.kind != Kind::Item || it.depth < path.len();
        self.entries.iter().filter(|it| it.path.starts_with(path) && is_outermost(it)).collect()
    }

    pub fn comments_in(&self, span: Range<usize>) -> impl Iterator<Item = &Range<usize>> {
        self.comments.iter().filter(move |comment| span.contains(&comment.start))
    }
}
