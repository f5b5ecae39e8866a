//! Where files come from: a folder, archives or loose files, all asked by the game's own names.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use warmath_core::Problem;

use super::format::mpq::Archive;
use super::format::objects;
use crate::files::{Files, Stream, file_name};

/// The most bytes that one table, text or object file may hold.
pub const LARGEST_FILE: usize = 32 << 20;
/// The most bytes read from one game or map.
const LARGEST_SOURCE: usize = 64 << 20;

/// A classic install's archives. A file in an earlier one hides those in later ones.
const ARCHIVES: [&str; 6] = ["war3mod", "war3patch", "war3xlocal", "war3x", "war3local", "war3"];
pub const OVERLAYS: [&str; 3] = ["Custom_V1", "Custom_V0", "Melee_V0"];
const OBJECT_EXTENSIONS: [&str; 5] = ["w3u", "w3a", "w3t", "w3q", "w3b"];

/// The contents of a file, and how to name it in a message.
pub struct File<T = Vec<u8>> {
    pub place: String,
    pub contents: T,
}

pub fn unreadable(place: impl Display, cause: impl Display) -> Problem {
    Problem::new(format!("cannot read {place}: {cause}"))
}

pub struct Source<'a> {
    stores: Vec<Store>,
    files: &'a dyn Files,
    bytes_left: usize,
}

enum Store {
    Disk(Listing),
    Archive(PathBuf, Archive<Box<dyn Stream>>),
    Bundle(PathBuf, BTreeMap<String, Vec<u8>>),
}

/// Paths by the game's name for them, in lower case with forward slashes.
#[derive(Default)]
struct Listing(BTreeMap<String, Vec<PathBuf>>);

impl<'a> Source<'a> {
    /// Extracted tables in either layout, a classic install, or one archive.
    pub fn game(path: &Path, files: &'a dyn Files) -> Result<Self, Problem> {
        let mut source = Self { stores: Vec::new(), files, bytes_left: LARGEST_SOURCE };
        if !files.is_folder(path) {
            source.add_archive(path)?;
            return Ok(source);
        }
        let top = Listing::of(path, files)?;
        let mut listing = Listing::tables(top.first("war3.w3mod").unwrap_or(path), files)?;
        if top.first("unitbalance.slk").is_some() {
            // The `Units` folder itself, whose overlay and names may lie beside it.
            let parent = files.entry(path)?.real.parent().map(Path::to_owned);
            match parent.filter(|parent| file_name(path) == "units" && files.is_folder(parent)) {
                Some(parent) => listing = Listing::tables(&parent, files)?,
                None => listing.mount("units/", path, files)?,
            }
        }
        let archives: Vec<_> =
            ARCHIVES.iter().filter_map(|name| top.first(&format!("{name}.mpq"))).collect();
        if archives.is_empty() || listing.first("units/unitbalance.slk").is_some() {
            source.stores.push(Store::Disk(listing));
        }
        archives.into_iter().try_for_each(|archive| source.add_archive(archive))?;
        Ok(source)
    }

    /// A packed map, a map saved as a folder, or loose object files.
    pub fn map(path: &Path, files: &'a dyn Files) -> Result<Self, Problem> {
        let mut source = Self { stores: Vec::new(), files, bytes_left: LARGEST_SOURCE };
        let name = file_name(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        if files.is_folder(path) {
            let mut listing = Listing::tables(path, files)?;
            listing.adopt_loose_files();
            source.stores.push(Store::Disk(listing));
        } else if extension == "w3o" {
            let bundle = files.read_up_to(path, LARGEST_FILE as u64)?;
            let members = objects::unbundle(&bundle)
                .map_err(|cause| unreadable(path.display(), cause))?
                .into_iter()
                .map(|(extension, bytes)| (format!("war3map.{extension}"), bytes.to_vec()));
            source.stores.push(Store::Bundle(path.into(), members.collect()));
        } else if OBJECT_EXTENSIONS.contains(&extension) {
            files.entry(path)?;
            let stem = stem.strip_suffix("skin").unwrap_or(stem);
            source.stores.push(Store::Disk(Listing::companions(path, stem, files)?));
        } else {
            source.add_archive(path)?;
        }
        Ok(source)
    }

    fn add_archive(&mut self, path: &Path) -> Result<(), Problem> {
        let archive = Archive::open(self.files.open(path)?)
            .map_err(|cause| unreadable(path.display(), cause))?;
        self.stores.push(Store::Archive(path.into(), archive));
        Ok(())
    }

    pub fn is_packed(&self) -> bool {
        matches!(self.stores[..], [Store::Archive(..)])
    }

    /// The file called `name`, as in `Units\UnitData.slk`, or `None` if there is surely none.
    pub fn read(&mut self, name: &str) -> Result<Option<File>, Problem> {
        let (key, limit) = (key(name), LARGEST_FILE.min(self.bytes_left));
        for store in &mut self.stores {
            let (place, contents) = match store {
                Store::Disk(listing) => match listing.only(&key)? {
                    Some(path) => (
                        path.display().to_string(),
                        Some(self.files.read_up_to(path, limit as u64)?),
                    ),
                    None => continue,
                },
                Store::Archive(path, archive) => {
                    let place = format!("{name} in {}", path.display());
                    let contents =
                        archive.read(name, limit).map_err(|cause| unreadable(&place, cause))?;
                    (place, contents)
                }
                Store::Bundle(path, files) => (path.display().to_string(), files.remove(&key)),
            };
            if let Some(contents) = contents {
                self.bytes_left = self.bytes_left.saturating_sub(contents.len());
                return Ok(Some(File { place, contents }));
            }
        }
        Ok(None)
    }
}

impl Listing {
    fn of(folder: &Path, files: &dyn Files) -> Result<Self, Problem> {
        let mut listing = Self::default();
        listing.mount("", folder, files)?;
        Ok(listing)
    }

    fn mount(&mut self, prefix: &str, folder: &Path, files: &dyn Files) -> Result<(), Problem> {
        for path in files.list(folder)? {
            let paths = self.0.entry(format!("{prefix}{}", file_name(&path))).or_default();
            paths.push(path);
            paths.sort();
        }
        Ok(())
    }

    /// Lists the folders found under the name `from` as if they were called `to`.
    fn descend(&mut self, from: &str, to: &str, files: &dyn Files) -> Result<(), Problem> {
        let folders = self.0.get(from).cloned().unwrap_or_default();
        (folders.iter().filter(|path| files.is_folder(path)))
            .try_for_each(|folder| self.mount(&format!("{to}/"), folder, files))
    }

    /// The files of `root`, with Reforged's locale and balance folders under their classic names.
    fn tables(root: &Path, files: &dyn Files) -> Result<Self, Problem> {
        let mut listing = Self::of(root, files)?;
        for folder in ["units", "ui", "_locales", "_balance"] {
            listing.descend(folder, folder, files)?;
        }
        for overlay in OVERLAYS.map(key) {
            listing.descend(&overlay, &overlay, files)?;
            listing.descend(&format!("_balance/{overlay}.w3mod"), &overlay, files)?;
            listing.descend(&format!("{overlay}/units"), &format!("{overlay}/units"), files)?;
        }
        let is_locale = |name: &&String| name.starts_with("_locales/") && name.ends_with(".w3mod");
        let locales = listing.0.keys().filter(is_locale);
        if let Some(locale) = locales.min_by_key(|name| !name.contains("enus")).cloned() {
            let mut local = Self::default();
            local.0.insert(locale.clone(), listing.0[&locale].clone());
            local.descend(&locale, &locale, files)?;
            for folder in ["units", "ui"] {
                local.descend(&format!("{locale}/{folder}"), folder, files)?;
            }
            listing.0.extend(local.0);
        }
        Ok(listing)
    }

    /// In a folder that is no saved map, a file such as `heroes.w3u` stands for `war3map.w3u`.
    fn adopt_loose_files(&mut self) {
        for extension in OBJECT_EXTENSIONS.into_iter().chain(["wts"]) {
            let (main, skin) = (format!("war3map.{extension}"), format!("war3mapskin.{extension}"));
            if self.0.contains_key("war3map.w3i") || self.0.contains_key(&main) {
                continue;
            }
            for (name, paths) in self.0.clone() {
                let Some(stem) = name.strip_suffix(&format!(".{extension}")) else { continue };
                if name != skin && !name.contains('/') {
                    let name = if stem.ends_with("skin") { &skin } else { &main };
                    self.0.entry(name.clone()).or_default().extend(paths);
                }
            }
        }
    }

    /// The object file at `path`, and the files beside it whose names start with the same `stem`.
    fn companions(path: &Path, stem: &str, files: &dyn Files) -> Result<Self, Problem> {
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let mut beside =
            if files.is_folder(folder) { Self::of(folder, files)? } else { Self::default() };
        beside.0.insert(file_name(path), vec![path.into()]);
        let strings =
            beside.0.get("war3map.wts").map(|paths| ("war3map.wts".into(), paths.clone()));
        let renamed = beside.0.into_iter().filter_map(|(name, paths)| {
            Some((format!("war3map{}", name.strip_prefix(stem)?), paths))
        });
        Ok(Self(strings.into_iter().chain(renamed).collect()))
    }

    fn first(&self, key: &str) -> Option<&Path> {
        self.0.get(key).map(|paths| paths[0].as_path())
    }

    fn only(&self, key: &str) -> Result<Option<&Path>, Problem> {
        match self.0.get(key).map(Vec::as_slice) {
            Some([one, other, ..]) => Err(Problem::new(format!(
                "{} and {} both stand for the game's {key}",
                one.display(),
                other.display()
            ))
            .help("move one of them away")),
            _ => Ok(self.first(key)),
        }
    }
}

fn key(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}
