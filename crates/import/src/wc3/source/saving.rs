//! From a map's changed members to the files that hold them.

use std::path::{Path, PathBuf};

use warmath_core::Problem;

use super::{Form, LARGEST_MAP, OBJECT_EXTENSIONS, Source, Store, container};
use crate::files::Files;
use crate::wc3::format::mpq;

/// The files that make up a map.
#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    File(PathBuf),
    Folder(PathBuf),
    /// Each with what follows the stem that they share, as in `Skin.w3u`.
    Loose(Vec<(PathBuf, String)>),
}

pub fn extent(files: &dyn Files, map: &Path) -> Result<Extent, Problem> {
    let source = Source::lone_map(container(map), files)?;
    Ok(match (source.form, &source.stores[0]) {
        (Form::Loose, Store::Folder(listing)) => {
            let objects =
                OBJECT_EXTENSIONS.iter().flat_map(|it| [format!(".{it}"), format!("Skin.{it}")]);
            let endings = objects.chain([".wts", ".w3i", "Misc.txt"].map(String::from));
            let path = |ending: &str| listing.first(&format!("war3map{}", ending.to_lowercase()));
            Extent::Loose(endings.filter_map(|it| Some((path(&it)?.into(), it))).collect())
        }
        (Form::Folder | Form::Project, _) => Extent::Folder(source.path),
        _ => Extent::File(source.path),
    })
}

impl Source<'_> {
    /// The new contents of each file that holds one of the `members`.
    pub fn saved(
        mut self,
        members: Vec<(String, Vec<u8>)>,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, Problem> {
        let (path, form) = (&self.path, self.form);
        let refuse =
            |cause: String| Problem::new(format!("cannot change {}: {cause}", path.display()));
        match &mut self.stores[..] {
            _ if members.is_empty() => Ok(Vec::new()),
            [Store::Archive(..), Store::Archive(file, campaign)] => {
                let name = path.strip_prefix(&*file).unwrap_or(path).to_string_lossy().into_owned();
                let map = campaign.read(&name, LARGEST_MAP).map_err(refuse)?.unwrap_or_default();
                let map = mpq::patched(map, &members).map_err(refuse)?;
                let campaign = mpq::patched(self.files.read(file)?, &[(name, map)]);
                Ok(vec![(file.clone(), campaign.map_err(refuse)?)])
            }
            [Store::Archive(..), ..] => Ok(vec![(
                path.clone(),
                mpq::patched(self.files.read(path)?, &members).map_err(refuse)?,
            )]),
            [Store::Bundle(_, bundle), ..] => {
                for (name, contents) in members {
                    let slot = bundle.slot(&name);
                    *slot.ok_or_else(|| refuse("it holds only objects".into()))? = Some(contents);
                }
                Ok(vec![(path.clone(), bundle.to_bytes())])
            }
            [Store::Folder(listing), ..] => {
                let place = |name: &str| match listing.first(&name.to_lowercase()) {
                    Some(found) => found.to_owned(),
                    None if form == Form::Loose => {
                        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                        path.with_file_name(name.replacen(
                            "war3map",
                            stem.trim_end_matches("Skin"),
                            1,
                        ))
                    }
                    None => path.join(name),
                };
                Ok(members.into_iter().map(|(name, contents)| (place(&name), contents)).collect())
            }
            _ => Err(refuse("it is not a map".into())),
        }
    }
}
