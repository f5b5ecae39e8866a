//! How to get an answer again, for a report that leaves the workbench.

use std::path::Path;

use serde_json::{Value, json};
use warmath::edit::{self, Edit};
use warmath::{Ask, Request, Sampling, Subject};
use warmath_report::command_line;

pub struct Recipe {
    pub command: String,
    /// The name and text of each scenario, which may never have been saved.
    pub files: Vec<(String, String)>,
}

impl Recipe {
    /// `request` names its files as the page does. `game` is the folder of tables that it was answered on.
    pub fn of(request: &Request, game: Option<&Path>) -> Self {
        let Request { subject, sampling, ask } = request;
        let Some((name, options)) =
            json!(ask).as_object().and_then(|it| it.clone().into_iter().next())
        else {
            unreachable!("each kind of question is a table under its name")
        };
        let (mut words, mut files) = (vec![name], Vec::new());
        let mut add = |subject: &Subject, prefix: &str| {
            let Some(file) = &subject.file else { return };
            let Some(mut text) = subject.text.clone() else {
                return words.push(file.display().to_string());
            };
            if let Some(map) = &subject.map {
                let upwards = "../".repeat(file.components().count() - 1);
                let moved = Edit::set("map", format!("{upwards}{}", map.display()));
                text = edit::apply(&text, [moved]).unwrap_or(text);
            }
            let name = file.file_name().unwrap_or_default().display();
            let name = file.with_file_name(format!("{prefix}{name}")).display().to_string();
            words.push(name.clone());
            files.push((name, text));
        };
        match ask {
            Ask::Diff { after, .. } => {
                add(subject, "earlier-");
                add(after, "");
            }
            _ => add(subject, ""),
        }
        let Subject { tactics, research, budget, .. } = subject;
        let budget = budget.map(|it| it.to_string());
        let of_subject =
            json!({ "tactics": tactics, "research": research, "budget": budget, "game": game });
        let seed = Some(sampling.seed).filter(|&it| it != Sampling::default().seed);
        let Sampling { battles, error, exact, .. } = sampling;
        let of_sampling =
            json!({ "seed": seed, "battles": battles, "error": error, "exact": exact });
        let tables = [options, of_subject, of_sampling];
        let options = tables.iter().filter_map(Value::as_object).flatten();
        // The later version is a file above, and `--html` traces the armies' strength by itself.
        for (key, value) in
            options.filter(|(key, _)| !["after", "strength"].contains(&key.as_str()))
        {
            words.extend(flags(&key.replace('_', "-"), value));
        }
        words.push("--html=report.html".into());
        Self { command: command_line(words), files }
    }
}

fn flags(name: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Null | Value::Bool(false) => Vec::new(),
        Value::Bool(true) => vec![format!("--{name}")],
        Value::Array(values) => values.iter().flat_map(|it| flags(name, it)).collect(),
        Value::String(text) => vec![format!("--{name}={text}")],
        _ => vec![format!("--{name}={}", value.to_string().trim_end_matches(".0"))],
    }
}
