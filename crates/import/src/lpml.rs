//! Oxidus's mob, item and configuration files (rules M106 to M114, M123 and M124 of `docs/rules/mud.md`).

mod configuration;
pub mod edit;
mod item;
mod mob;
mod parser;
mod scalars;
mod sorting;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use parser::{Document, parse};
use serde_json::{Map, Value};
use warmath_core::roster::Definition;
use warmath_core::{Checker, Problem, Problems};
use warmath_mud::definition::{Item, Unit};
use warmath_mud::{Library, Mud};

use self::sorting::Kind;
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
    /// The same for each item.
    pub items: Vec<(String, Document)>,
    /// The files that define nothing, each with what it is.
    pub skipped: Vec<(PathBuf, String)>,
    /// What the items' files hold that has no effect.
    pub warnings: Vec<FileProblem>,
}

/// Reads the `named` files, which have absolute paths, the items that their mobs drop, and their library's
/// configuration.
pub fn read_library(named: &[PathBuf], files: &dyn Files) -> Result<Import, Vec<FileProblem>> {
    let shared = named.iter().fold(named.first().map_or(Path::new(""), |it| it), |shared, file| {
        shared.ancestors().find(|&it| it != file && file.starts_with(it)).unwrap_or(Path::new(""))
    });
    let mut reader = Reader { files, import: Import::default(), sources: BTreeMap::new() };
    let (mut seen, mut taken_in, mut parsed) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for file in named.iter().filter(|&file| seen.insert(file)) {
        let root = root_of(file, shared);
        let document = reader.open(root, file);
        taken_in.extend(document.iter().flatten().flat_map(|it| it.includes.clone()));
        parsed.push((root, file, document));
    }
    let roots: BTreeSet<_> = parsed.iter().map(|&(root, ..)| root).collect();
    let (mut problems, mut wanted) = (Vec::new(), BTreeSet::new());
    problems.extend(reader.configure(&roots, &mut taken_in).err());
    let is_whole_library = named.iter().any(|file| file.starts_with(shared.join("d/mobs")));
    // A file that another includes is part of that one, and no definition by itself.
    for (root, file, document) in parsed.into_iter().filter(|(_, it, _)| !taken_in.contains(*it)) {
        let is_under = |folder: &str| file.starts_with(root.join(folder));
        let is_placed = sorting::by_folder(file, root).is_some();
        let is_aside = is_whole_library && !(is_placed || is_under("d") || is_under("obj"));
        let missing =
            || in_file(Problem::new(format!("`{}` does not exist", file.display())), file);
        let entered = match document.and_then(|it| it.ok_or_else(missing)) {
            _ if is_under("adm") && !is_placed => reader.skip(file, "no mob or item"),
            Err(found) if is_aside => {
                reader.skip(file, format!("unreadable: {}", found.problem.message))
            }
            document => document.and_then(|it| reader.enter(it)),
        };
        match entered {
            Ok(loot) => wanted
                .extend(loot.iter().filter_map(|it| Some((root, item_file(root, it, files)?)))),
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
    let above = |is_usual: &dyn Fn(&Path) -> bool, levels| {
        file.ancestors().find(|it| is_usual(it)).and_then(|found| found.ancestors().nth(levels))
    };
    let is_of_items = |it: &Path| {
        Library::ITEM_KINDS.iter().any(|kind| it.ends_with(Path::new("obj").join(kind)))
    };
    let is_plain = |it: &Path| ["mobs", "loot", "food"].iter().any(|folder| it.ends_with(folder));
    let beside = || above(&is_plain, 1).filter(|it| shared.starts_with(it));
    above(&|it| it.ends_with("d/mobs") || is_of_items(it), 2).or_else(beside).unwrap_or(shared)
}

/// The file that a loot table names: at that very path, or else in the folder of its kind (M110).
fn item_file(root: &Path, reference: &str, files: &dyn Files) -> Option<PathBuf> {
    let (path, kind) =
        reference.rsplit_once('.').filter(|it| Library::ITEM_KINDS.contains(&it.1))?;
    let path = format!("{path}.lpml");
    let parts = || path.split(['/', '\\', ':']).filter(|&part| part != "..");
    let places = [
        root.join(PathBuf::from_iter(parts())),
        root.join("obj").join(kind).join(parts().next_back()?),
    ];
    places.into_iter().find(|file| files.is_file(file))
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

    /// Takes the settings of the first library that has a configuration, and adds its files to `read`.
    fn configure(
        &mut self,
        roots: &BTreeSet<&Path>,
        read: &mut BTreeSet<PathBuf>,
    ) -> Result<(), Box<FileProblem>> {
        let has_one = |root: &&&Path| self.files.is_file(&root.join(configuration::FILES[0]));
        let Some(root) = roots.iter().find(has_one) else { return Ok(()) };
        for file in configuration::FILES.map(|file| root.join(file)) {
            read.insert(file.clone());
            let Some(document) = self.open(root, &file)? else { continue };
            let settings = &mut self.import.library.settings;
            settings.extend(configuration::read(&document.value));
            Mud::with(Library { settings: settings.clone(), ..Library::default() }).map_err(
                |mut problems| {
                    let problem = problems.0.swap_remove(0);
                    let key = problem.path.0.get(1).map_or(String::new(), |key| key.to_uppercase());
                    let key =
                        if document.value["COMBAT"][&key].is_null() { &key } else { "COMBAT" };
                    document.locate(problem.at(key))
                },
            )?;
        }
        Ok(())
    }

    fn skip(
        &mut self,
        file: &Path,
        what: impl Into<String>,
    ) -> Result<Vec<String>, Box<FileProblem>> {
        self.import.skipped.push((file.into(), what.into()));
        Ok(Vec::new())
    }

    /// Adds a file's definition, and returns the loot references in it.
    fn enter(&mut self, document: Document) -> Result<Vec<String>, Box<FileProblem>> {
        let placed = sorting::by_folder(&document.file, &document.root);
        let Value::Object(keys) = &document.value else {
            let problem = Problem::new("a definition is one object").help("put it between { and }");
            return match placed {
                Some(_) => Err(document.locate(problem)),
                None => self.skip(&document.file, "not one object"),
            };
        };
        let kind = match placed.map_or_else(|| sorting::by_keys(keys), Ok) {
            Ok(kind) => kind,
            Err(what) => return self.skip(&document.file, what),
        };
        let stem = document.file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let place = |problems: Problems| document.locate(problems.0[0].clone());
        if kind == Kind::Mob {
            let has_code = |template: &str| {
                let file = |extension| {
                    document.root.join("std/mobs").join(format!("{template}.{extension}"))
                };
                template.chars().all(|it| it.is_alphanumeric() || it == '_')
                    && ["c", "lpc"]
                        .into_iter()
                        .any(|extension| self.files.is_file(&file(extension)))
            };
            let mob = mob::read(&stem, keys, has_code).map_err(place)?;
            let mut with_stats = mob.fields.clone();
            with_stats.extend(mob.stats.clone());
            let unit = check::<Unit>(with_stats).map_err(place)?;
            self.claim::<Unit>(&stem, &document)?;
            let library = &mut self.import.library;
            library.units.insert(stem.clone(), mob.fields.into());
            if !mob.stats.is_empty() {
                library.stats.insert(stem.clone(), mob.stats.into());
            }
            library.remarks.insert(stem.clone(), mob.remarks);
            self.import.mobs.push((stem, document));
            let references = unit.loot.iter().flat_map(|drop| drop.item.weights());
            return Ok(references.map(|(reference, _)| reference.into()).collect());
        }
        let id = match placed {
            Some(Kind::Loot) => format!("{stem}.loot"),
            Some(Kind::Food) => format!("{stem}.food"),
            _ => stem.clone(),
        };
        let (fields, warnings) = item::read(&stem, keys, kind).map_err(place)?;
        check::<Item>(fields.clone()).map_err(|problems| place(item::at_keys(problems)))?;
        self.claim::<Item>(&id, &document)?;
        self.import.warnings.extend(warnings.into_iter().map(|it| *document.locate(it)));
        self.import.library.items.insert(id.clone(), fields.into());
        self.import.items.push((id, document));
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
