//! The edits that a migration is made of.

use serde_json::Value;

/// One edit, made wherever its path leads.
///
/// A path is keys between dots. `*` stands for each entry of a list or table, and `**` for any depth, as in
/// `world.units.*.timer` and `**.cause.scale`.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Gives the field a new name.
    Rename(&'static str, &'static str),
    Remove(&'static str),
    /// Gives the field this value, written as JSON, where it has none.
    Add(&'static str, &'static str),
    /// Changes the value, or returns `None` if it is not what the old format held.
    Change(&'static str, fn(&mut Value) -> Option<()>),
}

impl Step {
    pub(super) fn apply(self, root: &mut Value) -> Option<()> {
        let (Self::Rename(path, _)
        | Self::Remove(path)
        | Self::Add(path, _)
        | Self::Change(path, _)) = self;
        let mut keys: Vec<_> = path.split_terminator('.').collect();
        if let Self::Change(_, change) = self {
            return visit(root, &keys, &change);
        }
        let field = keys.pop()?;
        visit(root, &keys, &|parent| {
            let Value::Object(table) = parent else { return Some(()) };
            let old = table.shift_remove(field);
            table.extend(match self {
                Self::Rename(_, name) => old.map(|value| (name.into(), value)),
                Self::Add(_, json) => Some((field.into(), old.or_else(|| json.parse().ok())?)),
                _ => None,
            });
            Some(())
        })
    }
}

fn visit(value: &mut Value, keys: &[&str], edit: &dyn Fn(&mut Value) -> Option<()>) -> Option<()> {
    let visit_each = |value: &mut Value, keys| match value {
        Value::Array(list) => list.iter_mut().try_for_each(|it| visit(it, keys, edit)),
        Value::Object(table) => table.values_mut().try_for_each(|it| visit(it, keys, edit)),
        _ => Some(()),
    };
    match keys {
        [] => edit(value),
        ["*", rest @ ..] => visit_each(value, rest),
        ["**", rest @ ..] => visit_each(value, keys).and_then(|()| visit(value, rest, edit)),
        [key, rest @ ..] => value.get_mut(key).map_or(Some(()), |it| visit(it, rest, edit)),
    }
}
