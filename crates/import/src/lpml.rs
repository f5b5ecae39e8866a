//! Oxidus's mob, loot and food files (rules M106 to M113 of `docs/rules/mud.md`).

pub mod edit;
mod item;
mod mob;
mod parser;
mod scalars;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use parser::{Document, parse};
use serde_json::{Map, Value};
use warmath_core::roster::Definition;
use warmath_core::{Checker, Problem, Problems};
use warmath_mud::Library;
use warmath_mud::definition::{Item, Unit};

use crate::files::Files;

/// A problem at its place in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileProblem {
    pub problem: Problem,
    pub file: PathBuf,
    pub text: String,
    pub span: Range<usize>,
}

impl FileProblem {
    /// The line and the column, each counted from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.text[..self.span.start];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count();
        (before.matches('\n').count() + 1, column + 1)
    }
}

/// What some files define.
#[derive(Debug, Default)]
pub struct Import {
    pub library: Library,
    /// The id of each unit, and the file that it came from.
    pub mobs: Vec<(String, Document)>,
}

/// Reads the `named` files, which have absolute paths, and the loot and food files that their mobs name.
pub fn read_library(named: &[PathBuf], files: &dyn Files) -> Result<Import, Vec<FileProblem>> {
    let shared = named.iter().fold(named.first().map_or(Path::new(""), |it| it), |shared, file| {
        shared.ancestors().find(|&it| it != file && file.starts_with(it)).unwrap_or(Path::new(""))
    });
    let mut reader = Reader { files, import: Import::default(), sources: BTreeMap::new() };
    let (mut seen, mut fragments, mut parsed) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for file in named.iter().filter(|&file| seen.insert(file)) {
        let root = root_of(file, shared);
        let document = reader.open(root, file);
        fragments.extend(document.iter().flatten().flat_map(|it| it.includes.clone()));
        parsed.push((root, file, document));
    }
    let (mut problems, mut wanted) = (Vec::new(), BTreeSet::new());
    // A file that another includes is part of that one, and no definition by itself.
    for (root, file, document) in
        parsed.into_iter().filter(|(_, file, _)| !fragments.contains(*file))
    {
        let missing =
            || in_file(Problem::new(format!("`{}` does not exist", file.display())), file);
        match document.and_then(|it| it.ok_or_else(missing)).and_then(|it| reader.enter(it)) {
            Ok(loot) => {
                wanted.extend(loot.iter().filter_map(|it| Some((root, loot_file(root, it)?))))
            }
            Err(problem) => problems.push(problem),
        }
    }
    for (root, file) in wanted.into_iter().filter(|(_, file)| !seen.contains(file)) {
        let document = reader.open(root, &file);
        problems.extend(document.and_then(|it| it.map(|it| reader.enter(it)).transpose()).err());
    }
    if problems.is_empty() {
        Ok(reader.import)
    } else {
        Err(problems.into_iter().map(|problem| *problem).collect())
    }
}

/// The library root: above the usual folders, or else above all of the files.
fn root_of<'a>(file: &'a Path, shared: &'a Path) -> &'a Path {
    let above = |folders: &[&str], levels| {
        let found = file.ancestors().find(|it| folders.iter().any(|folder| it.ends_with(folder)));
        found.and_then(|found| found.ancestors().nth(levels))
    };
    let beside = || above(&["mobs", "loot", "food"], 1).filter(|it| shared.starts_with(it));
    above(&["d/mobs", "obj/loot", "obj/food"], 2).or_else(beside).unwrap_or(shared)
}

/// M110.
fn loot_file(root: &Path, reference: &str) -> Option<PathBuf> {
    let (name, extension) = reference.rsplit(['/', '\\', ':']).next()?.rsplit_once('.')?;
    let is_known = ["loot", "food"].contains(&extension);
    is_known.then(|| root.join("obj").join(extension).join(format!("{name}.lpml")))
}

/// `None` if there is no such file.
fn text_of(files: &dyn Files, file: &Path) -> Result<Option<String>, Problem> {
    files.is_file(file).then(|| files.text(file)).transpose()
}

fn in_file(problem: Problem, file: &Path) -> Box<FileProblem> {
    Box::new(FileProblem { problem, file: file.into(), text: String::new(), span: 0..0 })
}

struct Reader<'a> {
    files: &'a dyn Files,
    import: Import,
    /// The file that each id came from.
    sources: BTreeMap<(&'static str, String), PathBuf>,
}

impl Reader<'_> {
    fn open(&mut self, root: &Path, file: &Path) -> Result<Option<Document>, Box<FileProblem>> {
        let text = text_of(self.files, file).map_err(|problem| in_file(problem, file))?;
        text.map(|text| parse(&text, file, root, self.files)).transpose()
    }

    /// Adds a file's definition, and returns the loot references in it.
    fn enter(&mut self, document: Document) -> Result<Vec<String>, Box<FileProblem>> {
        let Value::Object(keys) = &document.value else {
            let problem = Problem::new("a definition is one object").help("put it between { and }");
            return Err(document.locate(problem));
        };
        let file = &document.file;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let folder = file.parent().and_then(Path::file_name).and_then(|name| name.to_str());
        let place = |problems: Problems| document.locate(problems.0[0].clone());
        let id = match folder {
            Some(kind @ ("loot" | "food")) => format!("{stem}.{kind}"),
            _ if folder == Some("mobs") || mob::is_one(keys) => {
                let mob = mob::read(&stem, keys).map_err(place)?;
                let mut with_stats = mob.fields.clone();
                with_stats.extend(mob.stats.clone());
                let unit = check::<Unit>(with_stats).map_err(place)?;
                self.claim::<Unit>(&stem, &document)?;
                let (id, library) = (stem.to_string(), &mut self.import.library);
                library.units.insert(id.clone(), mob.fields.into());
                if !mob.stats.is_empty() {
                    library.stats.insert(id.clone(), mob.stats.into());
                }
                library.remarks.insert(id.clone(), mob.remarks);
                self.import.mobs.push((id, document));
                let references = unit.loot.iter().flat_map(|drop| drop.item.weights());
                return Ok(references.map(|(reference, _)| reference.into()).collect());
            }
            _ => stem.to_string(),
        };
        let is_food = folder == Some("food") || keys.contains_key("uses");
        let fields = item::read(&stem, keys, is_food).map_err(place)?;
        check::<Item>(fields.clone()).map_err(place)?;
        self.claim::<Item>(&id, &document)?;
        self.import.library.items.insert(id, fields.into());
        Ok(Vec::new())
    }

    fn claim<T: Definition>(
        &mut self,
        id: &str,
        document: &Document,
    ) -> Result<(), Box<FileProblem>> {
        let Some(other) = self.sources.insert((T::KIND, id.into()), document.file.clone()) else {
            return Ok(());
        };
        let problem =
            Problem::new(format!("`{}` defines the {} `{id}` too", other.display(), T::KIND));
        Err(document.locate(problem.help("rename one of the files, or include only one")))
    }
}

fn check<T: Definition>(mut fields: Map<String, Value>) -> Result<T, Problems> {
    fields.remove("name");
    let (path, mut checker) = (warmath_core::Path::default(), Checker::default());
    let definition: T = warmath_core::read(&fields.into(), &path)?;
    definition.check(&path, &mut checker);
    checker.verdict().map(|()| definition)
}

/// A key may be written with underscores for its spaces (M112).
fn is_key(written: &str, key: &str) -> bool {
    written.replace('_', " ") == key
}

fn field<'a>(keys: &'a Map<String, Value>, key: &str) -> Option<(&'a str, &'a Value)> {
    let found = keys.iter().rfind(|(written, value)| is_key(written, key) && !value.is_null());
    found.map(|(written, value)| (written.as_str(), value))
}

/// That value as a `T`.
fn typed<'a, T: serde::Deserialize<'a>>(
    keys: &'a Map<String, Value>,
    key: &str,
) -> Result<Option<T>, Problems> {
    let read =
        |(written, value)| warmath_core::read(value, &warmath_core::Path::default().join(written));
    field(keys, key).map(read).transpose()
}

/// A key that holds one word or a list of them.
fn words(keys: &Map<String, Value>, key: &str) -> Result<Vec<String>, Problems> {
    match field(keys, key) {
        Some((_, Value::String(word))) => Ok(vec![word.clone()]),
        _ => Ok(typed(keys, key)?.unwrap_or_default()),
    }
}
