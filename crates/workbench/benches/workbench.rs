//! How long the page waits after an edit: from posting it to the first odds, over HTTP.

use std::io::{BufRead, BufReader};
use std::time::Instant;

use serde_json::{Value, json};
use warmath::Warmath;
use warmath_bench::{best_of, is_wanted, print_row};
use warmath_workbench::{Args, Server};

const TARGET_MILLISECONDS: f64 = 200.0;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let args = Args { path: Some(folder.path().into()), port: Some(0), ..Args::default() };
    let server = Server::bind(Warmath::new(), &args).unwrap();
    let url = server.urls().remove(0);
    std::thread::spawn(|| server.serve());
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let first_answer = |route: &str, input: Value| {
        let request = agent.post(format!("{url}api/{route}")).content_type("application/json");
        let body = request.send(input.to_string()).unwrap().into_body().into_reader();
        let mut messages = BufReader::new(body).lines().map(|line| line.unwrap());
        let answer = messages.find(|line| !line.starts_with(r#"{"progress""#)).unwrap();
        let mut answer: Value = serde_json::from_str(&answer).unwrap();
        assert!(answer.get("problems").is_none(), "{answer}");
        answer["result"].take()
    };

    let starter = |rules| Warmath::new().ruleset(rules).unwrap().starter();
    let large = "rules = 'wc3'\n[[sides]]\narmy = '120 footmen, 80 riflemen'\n\
        [[sides]]\narmy = '100 grunts, 100 headhunters'\n";
    let scenarios = [
        ("wc3 starter", starter("wc3")),
        ("wc3 200v200", large.into()),
        ("mud starter", starter("mud")),
        ("warlaw starter", starter("warlaw")),
    ];
    for (name, text) in scenarios {
        let name = format!("workbench: first odds, {name}");
        if !is_wanted(&name) {
            continue;
        }
        let mut edits_a_second = || {
            let (start, file) = (Instant::now(), "bench.toml");
            let edits = json!([{ "path": ["sides", "0", "name"], "value": "Edited" }]);
            let draft = json!({ "file": file, "text": text });
            let outline = first_answer("edit", json!({ "draft": draft, "edits": edits }));
            let subject = json!({ "file": file, "text": outline["text"] });
            first_answer(
                "ask",
                json!({ "subject": subject, "ask": { "sim": { "strength": true } } }),
            );
            1.0 / start.elapsed().as_secs_f64()
        };
        let wait = 1000.0 / best_of(9, [&mut edits_a_second])[0];
        let target = (&*format!("{TARGET_MILLISECONDS} ms"), wait <= TARGET_MILLISECONDS);
        print_row(&name, &format!("{wait:.0} ms after an edit"), Some(target));
    }
}
