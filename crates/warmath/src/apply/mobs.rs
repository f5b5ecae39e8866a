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
        let mobs = read_library(&files, &self.draft).map_err(|all| all[0].problem.clone())?.mobs;
        let (before, wanted) = (self.before.model()?, self.wanted.model()?);
        let place = |change: &Change| {
            let path = Path::parse(&change.path).0;
            let (id, mob) =
                mobs.iter().find(|(id, _)| path[0] == "units" && path.get(1) == Some(id))?;
            let (key, value) =
                edit::mob_key(&mob.value, &path[2..], &wanted.section("units")?.fields(id))?;
            let old = edit::mob_key(&mob.value, &path[2..], &before.section("units")?.fields(id));
            let is_read = before.parameter(&format!("units.{}", Path(path[1..3].into()).dotted()));
            is_read
                .is_ok_and(|it| it.is_writable)
                .then(|| (mob, key, old.unwrap_or_default().1, value))
        };
        self.refuse(changes.iter().filter(|change| place(change).is_none()), |change| {
            Problem::new(format!("a mob file has no key for {}", change.label)).help(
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
