use warmath_core::{Change, Path, Problem};
use warmath_import::lpml::edit::{self, Dialect};
use warmath_import::lpml::read_library;

use super::{Job, Stored};
use crate::files::Text;
use crate::{Error, Files};

impl Job<'_> {
    pub(super) fn change_mobs(&mut self, changes: &[Change]) -> Result<(), Error> {
        let source = self.draft.entry(self.source)?;
        let files = if source.is_folder {
            self.draft.under(&source.real, &["lpml"])?
        } else {
            vec![source.real]
        };
        let import = read_library(&files, &self.draft).map_err(|all| all[0].problem.clone())?;
        let (before, wanted) = (self.before.model()?, self.wanted.model()?);
        let place = |change: &Change| {
            let path = Path::parse(&change.path).0;
            let (documents, key_for): (_, fn(&_, &_, &_) -> _) = match &*path[0] {
                "units" => (&import.mobs, edit::mob_key),
                "items" => (&import.items, edit::item_key),
                _ => return None,
            };
            let (id, mob) = documents.iter().find(|(id, _)| path.get(1) == Some(id))?;
            let (key, value) =
                key_for(&mob.value, &path[2..], &wanted.section(&path[0])?.fields(id))?;
            let old = key_for(&mob.value, &path[2..], &before.section(&path[0])?.fields(id));
            let is_read = before.parameter(&Path(path[..3].into()).dotted());
            is_read
                .map_or(path[0] == "items", |it| it.is_writable)
                .then(|| (mob, key, old.unwrap_or_default().1, value))
        };
        self.refuse(changes.iter().filter(|change| place(change).is_none()), |change| {
            Problem::new(format!("a mob or item file has no key for {}", change.label)).help(
                "keep it in a scenario; if your mudlib reads stats from mob files, add `--set settings.mob_file_stats=true`",
            )
        })?;
        for (change, (mob, key, before, after)) in
            changes.iter().filter_map(|it| Some((it, place(it)?)))
        {
            let mut file = Text::read(&self.draft, &mob.file)?;
            let new = edit::set(
                &file.text,
                &mob.file,
                &mob.root,
                &self.draft,
                Dialect::Lpml,
                &key,
                &after,
            )?;
            if new != file.text {
                file.text = new;
                self.draft.insert(mob.file.clone(), file.to_bytes()?)?;
                let (object, field) = (change.unit.clone().unwrap_or_default(), Path(key).dotted());
                self.fields.push(Stored { object, field, code: None, before, after });
            }
        }
        self.verify()
    }
}
