//! A roster as a model sees it, whatever its kind of definition.

use serde_json::{Map, Value, json};

use super::{Definition, Listed, Origin, Roster};
use crate::table::get;
use crate::{Checker, Parameter, Path, Problem};

/// A section of a document, such as `units`. Every [`Roster`] is one. A method that takes an id gives nothing
/// for one that the section lacks.
pub trait Section {
    fn ids(&self) -> Vec<&str>;

    /// The id of what [`Roster::find`] finds.
    fn id(&self, name: &str) -> Result<&str, Problem>;

    /// As [`Roster::key`].
    fn key<'a>(&'a self, id: &'a str) -> &'a str;

    /// As [`Roster::title`].
    fn title(&self, id: &str) -> Option<String>;

    /// The definition's fields, and its `name`.
    fn fields(&self, id: &str) -> Value;

    /// Where the definition was first read, before any scenario changed it.
    fn source(&self, id: &str) -> Option<Origin>;

    /// The definition's values. `section` is the key that this section stands under.
    fn parameters(&self, section: &str, id: &str) -> Vec<Parameter>;

    /// The tables that extend the stock to this roster.
    fn tables(&self) -> Map<String, Value>;
}

impl<T: Definition + Clone> Section for Roster<T> {
    fn ids(&self) -> Vec<&str> {
        self.iter().map(|entry| entry.id.as_str()).collect()
    }

    fn id(&self, name: &str) -> Result<&str, Problem> {
        Ok(&self.find(name)?.id)
    }

    fn key<'a>(&'a self, id: &'a str) -> &'a str {
        self.key(id)
    }

    fn title(&self, id: &str) -> Option<String> {
        Some(self.title(self.get(id)?))
    }

    fn fields(&self, id: &str) -> Value {
        self.get(id).map_or(Value::Null, |entry| {
            let mut fields = json!(entry.definition);
            fields["name"] = json!(entry.name);
            fields
        })
    }

    fn source(&self, id: &str) -> Option<Origin> {
        let listed = self.at(self.position(id)?);
        Some(
            listed
                .written
                .as_ref()
                .and_then(|it| it.original.as_ref())
                .unwrap_or(listed)
                .entry
                .origin,
        )
    }

    fn parameters(&self, section: &str, id: &str) -> Vec<Parameter> {
        let Some(listed) = self.position(id).map(|position| self.at(position)) else {
            return Vec::new();
        };
        let (path, title) = (Path(vec![section.into(), id.into()]), self.title(&listed.entry));
        let limits = Checker::limits_of(|checker| listed.entry.definition.check(&path, checker));
        let mut parameters = Parameter::below(&path, 2, &self.fields(id), &limits);
        for parameter in &mut parameters {
            parameter.label = format!("{title} {}", parameter.label);
            parameter.origin = self.origin_of(listed, &Path::parse(&parameter.field).0);
            parameter.is_price = T::PRICES.contains(&&*parameter.field);
        }
        parameters
    }

    fn tables(&self) -> Map<String, Value> {
        let tables = self.own.iter().filter_map(|&position| {
            let Listed { entry, written } = &**self.at(position);
            let written = written.as_ref()?;
            let mut table = written.fields.clone();
            table["name"] = json!(entry.name);
            if let Some(base) = written.base {
                table["base"] = json!(self.at(base).entry.id);
            } else if written.is_fresh {
                table["base"] = json!(false);
            }
            Some((written.key.clone(), table))
        });
        tables.collect()
    }
}

impl<T: Definition + Clone> Roster<T> {
    /// Where the value of a field was written, following bases.
    fn origin_of(&self, listed: &Listed<T>, field: &[String]) -> Origin {
        let unsaid = listed.written.as_ref().filter(|it| get(&it.fields, field).is_null());
        let start =
            unsaid.and_then(|it| it.base.map(|base| self.at(base)).or(it.original.as_ref()));
        start.map_or(listed.entry.origin, |start| self.origin_of(start, field))
    }
}
