//! Every kind of answer in every format.

use serde_json::json;
use warmath::{Answer, Finding, Request};
use warmath_report::Page;

use crate::{DUEL, Folder, skirmish};

const AWKWARD: &str = r#"
[units.a]
base = "knight"
name = "=1+1"
[units.b]
base = "spearman"
name = "<script>\u001b[2J\u009b</script>"
[[expect]]
min = 0
"#;

fn answers() -> Vec<Answer> {
    let subject = json!({ "text": AWKWARD, "armies": ["2 a", "5 b"] });
    let mut after = subject.clone();
    after["set"] = json!(["units.a.hp=40"]);
    let asks = json!([
        { "sim": { "strength": true } }, { "fight": {} }, { "hit": {} }, { "units": {} }, { "units": { "names": ["a", "b"] } },
        { "matrix": {} }, { "weights": {} }, { "diff": { "after": after } }, { "test": {} }, { "check": {} },
        { "solve": { "vary": "units.a.hp=5..50" } },
        { "sweep": { "vary": ["units.a.hp=5..50"] } },
        { "sweep": { "vary": ["sides.1.army.0.unit=b,ogre"] } },
        { "sweep": { "vary": ["units.a.hp=5..50", "units.b.armor=9..11"], "metric": "duration" } },
    ]);
    let answer = |ask| {
        let request = Request::from_json(
            &json!({ "subject": subject, "sampling": { "battles": 64 }, "ask": ask }),
        );
        skirmish().answer(&request.unwrap()).unwrap()
    };
    asks.as_array().unwrap().iter().map(answer).collect()
}

#[test]
fn names_stay_text_in_every_format() {
    let mut seen = String::new();
    for answer in answers() {
        let page = Page::of(&answer);
        let (text, html) = (page.to_text(), page.to_html("warmath '<script>'"));
        let csv = String::from_utf8(page.to_csv()).unwrap();
        assert!(!text.contains(['\u{1b}', '\u{9b}']), "{text}");
        assert!(
            !html.contains("<script") && !html.contains("NaN") && !html.contains(" src="),
            "{}",
            page.title
        );
        assert!(csv.split([',', '\n']).all(|cell| !cell.starts_with('=')), "{csv}");
        assert!(page.to_xlsx("").unwrap().starts_with(b"PK"));
        let has_charts = !matches!(answer.finding, Finding::Units { .. } | Finding::Check(_));
        assert_eq!(html.contains("<svg"), has_charts, "{}", page.title);
        if let Finding::Test(tested) = &answer.finding {
            assert!(!warmath_report::junit(tested, false).contains("<script"));
        }
        seen += &[text, html, csv].concat();
    }
    assert!(seen.contains("&lt;script&gt;") && seen.contains("'=1+1"));
    assert!(
        seen.contains(r#"fill="currentColor""#) && seen.contains(r#"data-row="1" data-column="0""#)
    );
}

#[test]
fn answers_read_back_from_json() {
    for answer in answers() {
        assert_eq!(serde_json::from_str::<Answer>(&json!(answer).to_string()).unwrap(), answer);
    }
}

#[test]
fn errors_carry_no_control_codes() {
    let folder = Folder::with(&[("a.toml", &DUEL.replace("1 sentry", r"1 \u001b[2Jx\u009b"))]);
    assert!(!folder.refusal("sim a.toml").contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn a_report_quotes_a_path_as_this_platforms_shells_read_it() {
    let folder = Folder::with(&[("my maps/a.toml", DUEL)]);
    let path = std::path::Path::new("my maps").join("a.toml").display().to_string();
    folder.ok(&format!("hit '{path}' --html a.html"));
    assert!(folder.read("a.html").contains(&format!("warmath hit &quot;{path}&quot; --html")));
}

#[test]
fn a_report_says_how_to_get_it_again() {
    let folder = Folder::with(&[("my duel.toml", DUEL)]);
    folder.ok("sim 'my duel.toml' -n 99 --html a.html --csv a.csv");
    assert!(
        folder.read("a.html").contains("warmath sim &quot;my duel.toml&quot; -n 99 --html a.html")
    );
    assert!(folder.read("a.csv").contains("Wins,Wins low,Wins high"));
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 3, "no draft is left behind");
}

#[test]
fn an_output_replaces_only_what_warmath_wrote_and_nobody_changed() {
    let folder = Folder::with(&[("a.toml", &format!("expect = [{{ min = 0 }}]\n{DUEL}"))]);
    for (command, file) in [
        ("sim a.toml --html", "a.html"),
        ("sim a.toml --csv", "a.csv"),
        ("sim a.toml --xlsx", "a.xlsx"),
        ("fight a.toml --html", "b.html"),
        ("units a.toml --csv", "b.csv"),
        ("units a.toml --xlsx", "b.xlsx"),
        ("test a.toml --junit", "a.xml"),
    ] {
        let command = format!("{command} {file}");
        folder.ok(&command);
        folder.ok(&format!("{command} --set units.sentry.level=4"));
        let mut edited = std::fs::read(folder.path(file)).unwrap();
        edited[9] ^= 1;
        folder.write(file, &edited);
        assert!(folder.refusal(&command).contains("has been edited"), "{command}");
        assert_eq!(std::fs::read(folder.path(file)).unwrap(), edited);
        folder.ok(&format!("{command} --force"));
    }
}

#[test]
fn not_even_force_replaces_an_input_or_another_output() {
    let sheet = "id,hp\nhfoo,500";
    let folder = Folder::with(&[("sheets/a.csv", sheet), ("a.toml", "include = 'sheets/a.csv'")]);
    let refusal = folder.refusal("units a.toml --csv ./sheets/../sheets/a.csv --force");
    assert!(refusal.contains("which this command reads"), "{refusal}");
    // Nothing is printed, so this one was refused before its battles.
    let refusal =
        folder.refusal("sim footman grunt --include sheets/a.csv --csv sheets/a.csv --force");
    assert!(refusal.contains("which this command reads"), "{refusal}");
    assert_eq!(folder.read("sheets/a.csv"), sheet);
    for options in ["--resume r --html r", "--html r --csv ./r", "--xlsx R --resume sheets/../r"] {
        assert!(
            folder.refusal(&format!("sim footman grunt --force {options}")).contains("both name")
        );
    }
    assert!(!folder.path("r").exists());
    folder.ok("sim footman grunt -n 1 --resume r");
    assert_eq!(folder.run("sim footman grunt -n 1 --merge r --html r --force").code, Some(2));
    folder.ok("sim footman grunt -n 1 --resume r");
}
