//! Where a finished draft goes.

use std::path::{Path, PathBuf};

use warmath_core::{Change, Problem};
use warmath_import::wc3::{Extent, export, extent};

use super::{Apply, Form, Job};
use crate::files::{Watched, extension, folder_of};
use crate::{Error, Files};

impl Job<'_> {
    /// Returns what was written.
    pub(super) fn save(
        &mut self,
        apply: &Apply,
        form: Form,
        changes: &[Change],
        inputs: &Watched,
        files: &dyn Files,
    ) -> Result<Vec<PathBuf>, Error> {
        let outputs = match &apply.out {
            None if apply.in_place => {
                self.draft.changed().map(|(it, bytes)| (it.into(), bytes.into())).collect()
            }
            None => Vec::new(),
            Some(out)
                if form == Form::Map
                    && extension(out) == "w3o"
                    && extension(self.source) != "w3o" =>
            {
                self.refuse(
                    changes.iter().filter(|it| it.path.starts_with("settings.")),
                    |change| {
                        Problem::new(format!("a .w3o holds only objects, and not {}", change.label))
                    },
                )?;
                vec![(out.clone(), export(&self.draft, self.source)?)]
            }
            Some(out) => {
                if form == Form::Scenario {
                    self.move_scenario(out)?;
                }
                match self.extent(form)? {
                    Extent::Folder(folder) => {
                        files.write_folder(out, &self.copy_of(&folder, out)?)?;
                        return Ok(vec![out.clone()]);
                    }
                    Extent::File(file) => {
                        vec![(same_kind(&file, out)?.into(), self.draft.read(&file)?)]
                    }
                    Extent::Loose(parts) => {
                        let stem = same_kind(self.source, out)?
                            .file_stem()
                            .unwrap_or_default()
                            .to_string_lossy();
                        let copy = |(file, ending): (PathBuf, _)| {
                            Ok((
                                out.with_file_name(format!("{stem}{ending}")),
                                self.draft.read(&file)?,
                            ))
                        };
                        parts.into_iter().map(copy).collect::<Result<_, Problem>>()?
                    }
                }
            }
        };
        for (file, bytes) in
            outputs.iter().filter(|(file, _)| !apply.in_place && files.is_file(file))
        {
            let name = file.display();
            if inputs.has_used(file) {
                let problem = Problem::new(format!(
                    "`--out` would replace `{name}`, which this command reads"
                ));
                return Err(problem
                    .help("choose another name; `--in-place` changes the source itself")
                    .into());
            } else if !apply.force && files.read(file)? != *bytes {
                let problem = Problem::new(format!("`{name}` already exists"));
                return Err(problem
                    .help("choose another name, or add `--force` to replace it")
                    .into());
            }
        }
        if !outputs.is_empty() {
            files.write(&outputs)?;
        }
        Ok(outputs.into_iter().map(|(file, _)| file).collect())
    }

    fn extent(&self, form: Form) -> Result<Extent, Problem> {
        match form {
            Form::Map => extent(&self.draft, self.source),
            _ if self.draft.is_folder(self.source) => Ok(Extent::Folder(self.source.into())),
            _ => Ok(Extent::File(self.source.into())),
        }
    }

    /// The files in and below `folder`, by their paths within it. A repository's history is not the map's.
    fn copy_of(&self, folder: &Path, out: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, Problem> {
        const MOST_BYTES: u64 = 1 << 30;
        let (name, root) = (out.display(), self.draft.entry(folder)?.real);
        if self.draft.find(out)?.is_some() {
            return Err(Problem::new(format!("`{name}` already exists")).help("name a new folder"));
        } else if self.draft.entry(folder_of(out))?.real.starts_with(root) {
            return Err(Problem::new(format!(
                "`{name}` is inside the folder that it would be a copy of"
            )));
        }
        let paths = self.draft.walk(folder, &|name| name != ".git")?;
        let sizes = paths.iter().map(|path| Ok(self.draft.entry(path)?.size));
        if sizes.sum::<Result<u64, Problem>>()? > MOST_BYTES {
            let problem = Problem::new(format!(
                "`{}` is larger than {} MB",
                folder.display(),
                MOST_BYTES >> 20
            ));
            return Err(problem.help("copy it yourself, and change the copy with `--in-place`"));
        }
        let copy = |path: &PathBuf| {
            Ok((path.strip_prefix(folder).unwrap_or(path).into(), self.draft.read(path)?))
        };
        paths.iter().map(copy).collect()
    }
}

fn same_kind<'a>(source: &Path, out: &'a Path) -> Result<&'a Path, Problem> {
    if extension(source) == extension(out) {
        return Ok(out);
    }
    let message = format!("`{}` would be a copy of `{}`", out.display(), source.display());
    let help = "to write a scenario's units into its map, name the map first and the scenario after `--include`";
    let problem = Problem::new(format!("{message}, so it must end in .{}", extension(source)));
    Err(if extension(out).starts_with("w3") && !extension(source).starts_with("w3") {
        problem.help(help)
    } else {
        problem
    })
}
