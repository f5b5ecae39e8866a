//! The scenario schema in Taplo's real language server, which is also inside Even Better TOML.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use warmath::Warmath;

use crate::Folder;

struct Taplo {
    server: Child,
    replies: BufReader<ChildStdout>,
    folder: Folder,
    opened: usize,
}

impl Taplo {
    /// With the schema that these arguments print.
    fn with(arguments: &str) -> Self {
        let folder = Folder::with(&[]);
        folder.write("warmath.schema.json", folder.ok(arguments));
        // Some schemas make it take all the memory that there is.
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -v 1500000; exec taplo lsp stdio"]);
        command.current_dir(folder.path("")).stderr(Stdio::null());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut taplo = Self { server, replies, folder, opened: 0 };
        // Given a workspace folder, or left with its own settings, it would download lists of schemas.
        taplo.call("initialize", json!({ "capabilities": {} }));
        taplo.send(json!({ "method": "initialized", "params": {} }));
        let asking = taplo.wait_for(|it| it["method"] == "workspace/configuration");
        taplo.send(json!({ "id": asking["id"], "result": [{ "schema": { "catalogs": [] } }] }));
        taplo
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let (input, text) = (self.server.stdin.as_mut().unwrap(), message.to_string());
        write!(input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut lines = (&mut self.replies).lines().map(|line| line.unwrap());
            let length = lines.find_map(|it| it.strip_prefix("Content-Length: ")?.parse().ok());
            lines.find(String::is_empty);
            let body = (&mut self.replies).take(length.expect("Taplo has ended"));
            let message = serde_json::from_reader(body).unwrap();
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 0, "method": method, "params": params }));
        self.wait_for(|it| it["id"] == 0 && it["method"].is_null())["result"].take()
    }

    /// Opens a new scenario, and gives its address.
    fn open(&mut self, text: &str) -> String {
        self.opened += 1;
        let path = self.folder.path(&format!("{}.toml", self.opened)).display().to_string();
        let uri = format!("file:///{}", path.replace('\\', "/").trim_start_matches('/'));
        let text = format!("#:schema warmath.schema.json\n{text}");
        let document = json!({ "uri": uri, "languageId": "toml", "version": 1, "text": text });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
        self.wait_for(|it| it["params"]["uri"] == uri && it["params"]["diagnostics"].is_array());
        uri
    }

    /// Asks about the place of the `|` in the text.
    fn at_cursor(&mut self, question: &str, text: &str) -> Value {
        let before: Vec<_> = text[..text.find('|').unwrap()].split('\n').collect();
        let position = json!({ "line": before.len(), "character": before[before.len() - 1].len() });
        let document = json!({ "uri": self.open(&text.replace('|', "")) });
        let params = json!({ "textDocument": document, "position": position });
        self.call(&format!("textDocument/{question}"), params)
    }

    fn completions(&mut self, text: &str) -> Vec<String> {
        let items = self.at_cursor("completion", text);
        let labels = items.as_array().into_iter().flatten().filter_map(|it| it["label"].as_str());
        labels.map(String::from).collect()
    }

    /// What `taplo lint` says against the text, if anything.
    fn lint(&self, text: &str) -> Option<String> {
        self.folder.write("linted.toml", format!("#:schema warmath.schema.json\n{text}"));
        let mut command = Command::new("taplo");
        command.args(["lint", "--colors=never", "linted.toml"]).current_dir(self.folder.path(""));
        let output = command.output().unwrap();
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    }
}

impl Drop for Taplo {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
#[ignore = "needs Taplo"]
fn taplo_completes_keys_and_values() {
    let mut any = Taplo::with("schema");
    assert!(any.completions("rules = |").contains(&"\"warlaw\"".into()));
    for (rules, text, wanted) in [
        ("wc3", "bud|", "budget"),
        ("wc3", "[[sides]]\nar|", "army"),
        ("wc3", "[[sides]]\ntactics = |", "\"kite\""),
        ("wc3", "[units.footman]\nar|", "armor"),
        ("wc3", "[units.footman.weapon]\nco|", "cooldown"),
        ("openrealm", "[[expect]]\nme|", "metric"),
        ("wc3", "[[sides]]\narmy = [{ un| }]", "unit"),
        ("wc3", "[abilities.bolt]\ndo|", "does"),
        ("warlaw", "fi|", "field.duel"),
        ("mud", "[units.rat]\nmax|", "max_hp"),
        ("warlaw", "[units.levy]\nclass = |", "\"barbarian\""),
    ] {
        for taplo in [&mut any, &mut Taplo::with(&format!("schema {rules}"))] {
            let offered = taplo.completions(&format!("rules = \"{rules}\"\n{text}\n"));
            assert!(offered.contains(&wanted.into()), "{rules}: {text} gave {offered:?}");
        }
    }
    let offered = Taplo::with("schema warlaw").completions("[units.levy]\nma|\n");
    assert!(!offered.is_empty() && !offered.contains(&"max_hp".into()), "{offered:?}");
}

#[test]
#[ignore = "needs Taplo"]
fn taplo_shows_a_keys_description_on_hover() {
    let mut taplo = Taplo::with("schema");
    for (text, wanted) in [
        ("ru|les = \"wc3\"", "The rule system to play."),
        ("rules = \"mud\"\nbud|get = 1", "gold"),
        ("rules = \"wc3\"\n[[expect]]\nm|in = 0.5", "The least that it may be."),
        ("[units.a]\ncou|nts_as = \"undead\"", "Its category"),
    ] {
        let shown = taplo.at_cursor("hover", text).to_string();
        assert!(shown.contains(wanted), "{text} gave {shown}");
    }
    for rules in ["wc3", "mud", "warlaw"] {
        let schema = Warmath::new().schema(Some(rules)).unwrap();
        let keys = schema["properties"].as_object().unwrap();
        for (key, about) in
            keys.iter().filter_map(|(key, it)| Some((key, it["description"].as_str()?)))
        {
            let text = format!("{}|{} = 1\n", &key[..1], &key[1..]);
            let shown = taplo.at_cursor("hover", &text)["contents"]["value"].take();
            assert!(
                shown.as_str().is_some_and(|it| it.contains(about)),
                "{rules}: {key} gave {shown}"
            );
        }
    }
}

#[test]
#[ignore = "needs Taplo"]
fn taplo_checks_a_scenario_by_its_own_rules() {
    let (taplo, warmath) = (Taplo::with("schema"), Warmath::new());
    for rules in warmath.rule_names() {
        assert_eq!(taplo.lint(&warmath.ruleset(rules).unwrap().starter()), None, "{rules}");
    }
    assert_eq!(taplo.lint("rules = \"mud\"\n[units.a]\nmax_hp = 1\n"), None);
    let refusal = taplo.lint("rules = \"warlaw\"\n[units.a]\nmax_hp = 1\n").unwrap();
    assert!(refusal.contains("'max_hp' was unexpected"), "{refusal}");
    assert!(taplo.lint("rules = \"chess\"\n").is_some());
}
