//! Where files come from: folders, archives or an install's storage, all asked by the game's own names.

mod listing;
mod saving;

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use warmath_core::Problem;

use self::listing::Listing;
pub use self::saving::{Extent, extent};
use super::casc::{BUILD_INFO, Storage};
use super::format::mpq::Archive;
use super::format::records::Bundle;
use crate::files::{Files, Stream, extension, file_name, folder_of};

/// The most bytes that one table, text or object file may hold.
pub const LARGEST_FILE: usize = 32 << 20;
/// The most bytes read from one game or map.
const LARGEST_SOURCE: usize = 64 << 20;
/// In bytes. A map in a campaign has to be unpacked whole.
const LARGEST_MAP: usize = 256 << 20;

const MAP_EXTENSIONS: [&str; 9] = ["w3x", "w3m", "w3n", "w3o", "w3u", "w3a", "w3t", "w3q", "w3b"];
const OBJECT_EXTENSIONS: [&str; 5] = ["w3u", "w3a", "w3t", "w3q", "w3b"];
/// A classic install's archives. A file in an earlier one hides those in later ones.
const ARCHIVES: [&str; 6] = ["war3mod", "war3patch", "war3xlocal", "war3x", "war3local", "war3"];
pub const OVERLAYS: [&str; 6] =
    ["custom_v0", "custom_v1", "custom_v2", "melee_v0", "melee_v1", "melee_v2"];

/// The contents of a file, and how to name it in a message.
pub struct File<T = Vec<u8>> {
    pub place: String,
    pub contents: T,
}

pub fn unreadable(place: impl Display, cause: impl Display) -> Problem {
    Problem::new(format!("cannot read {place}: {cause}"))
}

/// Whether `path` is named like a map, or is a folder that holds one.
pub fn is_map(files: &dyn Files, path: &Path) -> bool {
    let is_part = |path: &PathBuf| {
        file_name(path) == "war3map.w3i" || OBJECT_EXTENSIONS.contains(&&*extension(path))
    };
    // A project's stub is called `.w3x`, which is a name with no extension.
    file_name(path).rsplit_once('.').is_some_and(|(_, end)| MAP_EXTENSIONS.contains(&end))
        || files.is_folder(path)
            && (is_project(files, path)
                || files.list(path).is_ok_and(|all| all.iter().any(is_part)))
}

fn is_project(files: &dyn Files, folder: &Path) -> bool {
    ["table/w3i.ini", "table/unit.ini"].iter().any(|table| files.is_file(&folder.join(table)))
}

/// The campaign that a path such as `Story.w3n/Chapter1.w3x` leads into, or else the path itself.
pub fn container(map: &Path) -> &Path {
    map.ancestors().find(|path| extension(path) == "w3n").unwrap_or(map)
}

pub struct Source<'a> {
    pub path: PathBuf,
    pub form: Form,
    /// It is a campaign, or a map in one.
    pub has_campaign: bool,
    stores: Vec<Store<'a>>,
    files: &'a dyn Files,
    bytes_left: usize,
}

/// How a map is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Packed,
    Folder,
    /// w3x2lni's.
    Project,
    /// A `.w3o`.
    Bundle,
    /// An object file, and those beside it.
    Loose,
}

enum Store<'a> {
    Folder(Listing),
    Archive(PathBuf, Archive<Box<dyn Stream>>),
    Bundle(PathBuf, Bundle),
    /// With the folders in it that hold the game's files, the winning one first.
    Install(Storage<'a>, Vec<String>),
}

impl<'a> Source<'a> {
    fn new(path: &Path, form: Form, store: Option<Store<'a>>, files: &'a dyn Files) -> Self {
        let (path, stores) = (path.into(), Vec::from_iter(store));
        Self { path, form, has_campaign: false, stores, files, bytes_left: LARGEST_SOURCE }
    }

    /// An install, any place inside one, extracted tables in either layout, or one archive.
    pub fn game(path: &Path, files: &'a dyn Files) -> Result<Self, Problem> {
        let mut source = Self::new(path, Form::Folder, None, files);
        let entry = files.entry(path)?;
        let install = entry.real.ancestors().find(|it| files.is_file(&it.join(BUILD_INFO)));
        if !entry.is_folder {
            let is_archive = ["mpq", "w3x", "w3m"].contains(&&*extension(path));
            source.stores.push(match install.filter(|_| !is_archive) {
                Some(install) => Store::install(install, files)?,
                None => Store::archive(path, files.open(path)?)?,
            });
            return Ok(source);
        }
        let top = Listing::of(path, files)?;
        let mut listing = Listing::tables(top.first("war3.w3mod").unwrap_or(path), files)?;
        if top.first("unitbalance.slk").is_some() {
            // The `Units` folder itself, whose overlay and names may lie beside it.
            let parent = entry.real.parent();
            match parent.filter(|parent| file_name(path) == "units" && files.is_folder(parent)) {
                Some(parent) => listing = Listing::tables(parent, files)?,
                None => listing.mount("units/", path, files)?,
            }
        }
        let has_tables = listing.first("units/unitbalance.slk").is_some();
        source.stores.extend(has_tables.then_some(Store::Folder(listing)));
        // Tables that were extracted to somewhere inside an install stand alone.
        if let Some(install) = install.filter(|install| !has_tables || *install == entry.real) {
            source.stores.push(Store::install(install, files)?);
            return Ok(source);
        }
        for archive in ARCHIVES.iter().filter_map(|name| top.first(&format!("{name}.mpq"))) {
            source.stores.push(Store::archive(archive, files.open(archive)?)?);
        }
        Ok(source)
    }

    /// A map in any [`Form`], a campaign, or a map in a campaign.
    pub fn map(path: &Path, files: &'a dyn Files) -> Result<Self, Problem> {
        let mut outer = Self::lone_map(container(path), files)?;
        outer.has_campaign = extension(&outer.path) == "w3n";
        let inside = path.strip_prefix(container(path)).unwrap_or(path).to_string_lossy();
        if inside.is_empty() {
            return Ok(outer);
        }
        let mut inner = outer.chapter(&inside)?;
        inner.has_campaign = true;
        inner.stores.append(&mut outer.stores);
        Ok(inner)
    }

    fn lone_map(path: &Path, files: &'a dyn Files) -> Result<Self, Problem> {
        let name = file_name(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        let (form, store) = if is_project(files, path) {
            let rest = path.join("map");
            let rest = files.is_folder(&rest).then(|| Listing::tables(&rest, files));
            let mut listing = rest.transpose()?.unwrap_or_default();
            listing.mount("table/", &path.join("table"), files)?;
            (Form::Project, Store::Folder(listing))
        } else if files.entry(path)?.is_folder {
            let mut listing = Listing::tables(path, files)?;
            if extension != "w3n" {
                listing.adopt_loose_files();
            }
            (Form::Folder, Store::Folder(listing))
        } else if extension == "w3o" {
            let bundle = files.read_up_to(path, LARGEST_FILE as u64)?;
            let bundle =
                Bundle::parse(&bundle).map_err(|cause| unreadable(path.display(), cause))?;
            (Form::Bundle, Store::Bundle(path.into(), bundle))
        } else if OBJECT_EXTENSIONS.contains(&extension) {
            let stem = stem.strip_suffix("skin").unwrap_or(stem);
            (Form::Loose, Store::Folder(Listing::companions(path, stem, files)?))
        } else {
            let (mut file, mut start) = (files.open(path)?, [0; 12]);
            if file.read_exact(&mut start).is_ok()
                && start.starts_with(b"HM3W")
                && start.ends_with(b"W2L\x01")
            {
                return Self::project_of(path, files);
            }
            (Form::Packed, Store::archive(path, file)?)
        };
        Ok(Self::new(path, form, Some(store), files))
    }

    /// A w3x2lni project keeps a map that holds nothing, for the editor to open.
    fn project_of(stub: &Path, files: &'a dyn Files) -> Result<Self, Problem> {
        let folder = folder_of(stub);
        if !is_project(files, folder) {
            let message = format!("{} is only the stub of a w3x2lni project", stub.display());
            return Err(Problem::new(message).help("name the folder that holds its `table`"));
        }
        Self::lone_map(folder, files)
    }

    /// One of a campaign's maps, without the campaign's own files.
    pub fn chapter(&mut self, name: &str) -> Result<Self, Problem> {
        let path = self.path.join(name);
        let [Store::Archive(_, campaign)] = &mut self.stores[..] else {
            return Self::lone_map(&path, self.files);
        };
        let map = campaign.read(name, LARGEST_MAP).map_err(|it| unreadable(path.display(), it))?;
        let Some(map) = map else {
            return Err(Problem::unknown("map", name, self.chapters()?.iter().map(|it| &**it)));
        };
        let store = Store::archive(&path, Box::new(Cursor::new(map)))?;
        Ok(Self::new(&path, Form::Packed, Some(store), self.files))
    }

    /// The names of a campaign's maps, from the texts in its description and its list of members.
    pub fn chapters(&mut self) -> Result<Vec<String>, Problem> {
        const MOST: usize = 100;
        let mut names: Vec<String> = Vec::new();
        let lists = [self.read("war3campaign.w3f")?, self.read("(listfile)").ok().flatten()];
        for list in lists.into_iter().flatten() {
            for name in String::from_utf8_lossy(&list.contents).split(['\0', '\r', '\n']) {
                let is_new = !names.iter().any(|it| it.eq_ignore_ascii_case(name));
                if is_new
                    && names.len() < MOST
                    && ["w3x", "w3m"].contains(&&*extension(name.as_ref()))
                {
                    names.push(name.into());
                }
            }
        }
        Ok(names)
    }

    /// The game's version, if it is read from an install's storage.
    pub fn version(&self) -> Option<String> {
        self.stores.iter().find_map(|store| match store {
            Store::Install(storage, _) => Some(storage.version.clone()),
            _ => None,
        })
    }

    /// The file called `name`, as in `Units\UnitData.slk`, or `None` if there is surely none.
    pub fn read(&mut self, name: &str) -> Result<Option<File>, Problem> {
        let limit = LARGEST_FILE.min(self.bytes_left);
        for store in &mut self.stores {
            if let Some(file) = store.read(name, limit, self.files)? {
                self.bytes_left = self.bytes_left.saturating_sub(file.contents.len());
                return Ok(Some(file));
            }
        }
        Ok(None)
    }
}

impl<'a> Store<'a> {
    fn archive(path: &Path, file: Box<dyn Stream>) -> Result<Self, Problem> {
        let archive = Archive::open(file).map_err(|cause| unreadable(path.display(), cause))?;
        Ok(Self::Archive(path.into(), archive))
    }

    /// Names come from the English files if those are installed, and else from any that are.
    fn install(folder: &Path, files: &'a dyn Files) -> Result<Self, Problem> {
        let storage = Storage::open(folder, files)?;
        let is_locale = |folder: &&str| {
            let reforged = folder.strip_prefix("war3.w3mod/_locales/");
            reforged.unwrap_or(folder).split('/').count() == 1
                && (reforged.is_some() || folder.ends_with("-war3local.mpq"))
        };
        let folders = storage.names().filter_map(|name| Some(name.split_once("/units/")?.0));
        let locale = folders.filter(is_locale).min_by_key(|folder| !folder.contains("enus"));
        // Before Reforged, the storage kept the names of the classic archives.
        let folders =
            locale.into_iter().chain(["war3.w3mod", "war3.mpq"]).map(String::from).collect();
        Ok(Self::Install(storage, folders))
    }

    fn read(
        &mut self,
        name: &str,
        limit: usize,
        files: &dyn Files,
    ) -> Result<Option<File>, Problem> {
        let key = name.to_lowercase().replace('\\', "/");
        let (holder, contents) = match self {
            Self::Folder(listing) => {
                let Some(path) = listing.only(&key)? else { return Ok(None) };
                let contents = files.read_up_to(path, limit as u64)?;
                return Ok(Some(File { place: path.display().to_string(), contents }));
            }
            Self::Bundle(path, bundle) => {
                let place = path.display().to_string();
                return Ok(bundle
                    .slot(&key)
                    .and_then(|it| it.clone())
                    .map(|contents| File { place, contents }));
            }
            Self::Archive(path, archive) => (&*path, archive.read(name, limit)),
            Self::Install(storage, folders) => {
                let overlaid = key.split_once('/').filter(|(first, _)| OVERLAYS.contains(first));
                let overlaid =
                    overlaid.map(|(set, rest)| format!("war3.w3mod/_balance/{set}.w3mod/{rest}"));
                let mut names =
                    overlaid.into_iter().chain(folders.iter().map(|it| format!("{it}/{key}")));
                (
                    &storage.folder,
                    names.find_map(|name| storage.read(&name, limit).transpose()).transpose(),
                )
            }
        };
        let place = format!("{name} in {}", holder.display());
        let contents = contents.map_err(|cause| unreadable(&place, cause))?;
        Ok(contents.map(|contents| File { place, contents }))
    }
}
