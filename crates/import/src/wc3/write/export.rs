//! A map's objects as a `.w3o`, for the editor's "Import All Object Data".

use std::path::Path;

use warmath_core::Problem;

use crate::files::Files;
use crate::wc3::container;
use crate::wc3::format::records::{Bundle, EXTENSIONS, Records, TEXT};
use crate::wc3::format::strings::Strings;
use crate::wc3::layers::read_strings;
use crate::wc3::source::{Form, Source, unreadable};

/// Importing replaces a map's objects, so this holds them all. A `.w3o` has no Skin files and no table of
/// texts, so what those say is written into each object.
pub fn export(files: &dyn Files, map: &Path) -> Result<Vec<u8>, Problem> {
    let mut source = Source::map(map, files)?;
    if source.form == Form::Project {
        let problem = Problem::new("a w3x2lni project cannot be written as a .w3o");
        return Err(problem.help("write to a folder, and build the map from that"));
    }
    let stem =
        if source.has_campaign && container(map) == map { "war3campaign" } else { "war3map" };
    let strings = read_strings(&mut source, &format!("{stem}.wts"))?;
    let strings = Strings::parse(&strings).unwrap_or_default();
    let mut bundle = Bundle::of(Default::default());
    for (extension, slot) in EXTENSIONS.into_iter().zip(&mut bundle.files) {
        let parts = [
            source.read(&format!("{stem}.{extension}"))?,
            source.read(&format!("{stem}Skin.{extension}"))?,
        ];
        let mut parts = parts.iter().flatten().map(|file| {
            Records::parse(&file.contents, extension)
                .map_err(|cause| unreadable(&file.place, cause))
        });
        let Some(mut all) = parts.next().transpose()? else { continue };
        for object in parts.next().transpose()?.iter_mut().flat_map(Records::objects) {
            all.changes_of(object.base, object.id).extend(object.records().map(|it| it.clone()));
        }
        for record in all.objects().flat_map(|it| it.records()).filter(|it| it.kind == TEXT) {
            let Some(text) = str::from_utf8(&record.value).ok().and_then(|it| strings.get(it))
            else {
                continue;
            };
            if text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
                let problem = Problem::new(format!(
                    "the texts of {} are not UTF-8, so a .w3o would garble them",
                    map.display()
                ));
                return Err(problem.help("write to a copy of the map"));
            }
            record.value = text.as_bytes().into();
        }
        all.tables.resize(2, Vec::new());
        all.unread = &[];
        *slot = Some(all.to_bytes());
    }
    Ok(bundle.to_bytes())
}
