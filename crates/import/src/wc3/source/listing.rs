//! A folder's files under the game's names for them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use warmath_core::Problem;

use super::{OBJECT_EXTENSIONS, OVERLAYS};
use crate::files::{Files, file_name, folder_of};

/// Paths by the game's name for them, in lower case with forward slashes.
#[derive(Default)]
pub struct Listing(BTreeMap<String, Vec<PathBuf>>);

impl Listing {
    pub fn of(folder: &Path, files: &dyn Files) -> Result<Self, Problem> {
        let mut listing = Self::default();
        listing.mount("", folder, files)?;
        Ok(listing)
    }

    pub fn mount(&mut self, prefix: &str, folder: &Path, files: &dyn Files) -> Result<(), Problem> {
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
    pub fn tables(root: &Path, files: &dyn Files) -> Result<Self, Problem> {
        let mut listing = Self::of(root, files)?;
        for folder in ["units", "ui", "_locales", "_balance"] {
            listing.descend(folder, folder, files)?;
        }
        for overlay in OVERLAYS {
            listing.descend(overlay, overlay, files)?;
            listing.descend(&format!("_balance/{overlay}.w3mod"), overlay, files)?;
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
    pub fn adopt_loose_files(&mut self) {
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
    pub fn companions(path: &Path, stem: &str, files: &dyn Files) -> Result<Self, Problem> {
        let folder = folder_of(path);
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

    pub fn first(&self, key: &str) -> Option<&Path> {
        self.0.get(key).map(|paths| paths[0].as_path())
    }

    pub fn only(&self, key: &str) -> Result<Option<&Path>, Problem> {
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
