use serde_json::{Value, json};
use warmath::{Error, Subject, Warmath};
use warmath_report::{Table, xlsx};

use crate::{Folder, skirmish, try_ask};

fn units_in(contents: impl AsRef<[u8]>, name: &str) -> Result<Value, Error> {
    let folder = Folder::with(&[]);
    folder.write(name, contents);
    try_ask(json!({ "subject": { "include": [folder.path(name)] }, "ask": { "units": {} } }))
        .map(|mut it| it["units"].take())
}

#[test]
fn an_unedited_round_trip_changes_no_definition_and_no_digest() {
    for rules in Warmath::new().rule_names() {
        let folder = Folder::with(&[]);
        folder.ok(&format!("new {rules} a.toml"));
        folder.ok("units a.toml --csv a.csv --xlsx a.xlsx");
        let (units, odds) = (folder.json("units a.toml"), folder.json("sim a.toml -n 20"));
        for sheet in ["a.csv", "a.xlsx"] {
            assert!(
                folder.json(&format!("units a.toml --include {sheet}")) == units,
                "{rules} {sheet}"
            );
            assert_eq!(
                folder.json(&format!("sim a.toml -n 20 --include {sheet}"))["digest"],
                odds["digest"]
            );
        }
    }
}

#[test]
fn a_result_replaces_an_old_result_but_not_a_sheet() {
    let folder = Folder::with(&[("units.csv", "id,hp\nhfoo,500")]);
    assert!(folder.refusal("sim footman grunt --csv units.csv").contains("--include"));
    assert_eq!(folder.read("units.csv"), "id,hp\nhfoo,500");
    for _ in 0..2 {
        folder.ok("matrix footman grunt --count 1 -n 1 --csv result.csv");
    }
}

#[test]
fn a_sheet_alone_carries_awkward_names_whole() {
    let names = ["=1+1", "'=2", "<script>", "007", "true", "-a, \"b\"; c", "é 剣"];
    let units: Value = names.iter().map(|name| (name.to_string(), json!({ "hp": 1.35 }))).collect();
    let subject = Subject::document(json!({ "units": units }));
    let table = Table::of_units(skirmish().load(&subject).unwrap().unit_sheet(&[]).unwrap());
    let expected =
        try_ask(json!({ "subject": subject, "ask": { "units": {} } })).unwrap()["units"].take();
    assert_eq!(units_in(table.to_csv(), "a.csv").unwrap(), expected);
    assert_eq!(units_in(xlsx([&table]).unwrap(), "a.xlsx").unwrap(), expected);
}

#[test]
fn a_sheet_as_people_save_it_reads_like_a_clean_one() {
    let clean = units_in("id,base,hp,damage\nknight,,1200,7.5\nlord,knight,,9\n", "a.csv").unwrap();
    assert_eq!((&clean[5]["hp"], &clean[5]["damage"]), (&json!(1200.0), &json!(9.0)));
    for saved in [
        "id;base;hp;damage\r\nknight;;1.200;7,5\r\nlord;knight;;9\r\n",
        "\u{feff}Units, spring\n\nID, Base ,HP,Damage,,\n,,,\nknight,,\"1,200\",7.50,,\n\nlord,Knight,,9\nchecked in May\n",
        "sep=;\nName;Notes;Damage;Hp;Base\nKnight;too slow?;7,5;1 200\nlord;;9;;knight\nTotal;;16,5;1200",
        "\tid\tbase\thp\tdamage\n\tknight\t\t1200\t7.5\n\tid\tbase\thp\tdamage\n\tlord\tknight\t\t9",
    ] {
        assert_eq!(units_in(saved, "A.CSV").unwrap(), clean, "{saved}");
    }
}

#[test]
fn a_sheets_mistakes_are_shown_at_their_cell() {
    for (sheet, message, line, text) in [
        ("id;hp\n\nknight;1,200", "could be a decimal mark or part thousands", 3, "1,200"),
        ("id,hp\nknight,lots", "expected a number", 2, "lots"),
        ("title\r\n\r\nid,hpp\r\nknight,3", "unknown key `hpp`", 3, "hpp"),
        ("id,hp,HP\nknight,3,4", "two `hp` columns", 1, "HP"),
        ("id,hp\nknight,3\nknight,4", "already defined in row 2", 3, "knight"),
        ("id,hp\nknight,3,5", "no title", 2, "5"),
        ("id,hp,armor\n,3,5", "no id or name", 2, "3"),
    ] {
        let fault = units_in(sheet, "a.csv").unwrap_err().0.remove(0);
        let place = fault.place.unwrap();
        assert!(fault.message.contains(message), "{sheet}: {}", fault.message);
        assert_eq!((place.line, &*place.text), (line, text), "{sheet}");
    }
    assert_eq!(units_in("id,hpp\nknight,3\nogre,4", "a.csv").unwrap_err().0.len(), 1);
    assert!(units_in("hp,armor\n1,2", "a.csv").unwrap_err().to_string().contains("no header row"));
    let broken = units_in(b"\xef\xbb\xbfid,hp\n\xe9p\xe9e,2", "a.csv").unwrap_err().to_string();
    assert!(broken.contains("line 2") && broken.contains("not UTF-8"), "{broken}");
    let endless = ",".repeat(1_000_001);
    assert!(units_in(endless, "a.csv").unwrap_err().to_string().contains("at most 1000000 bytes"));
    assert!(units_in("id,hp", "a.xlsx").unwrap_err().to_string().contains("not a readable XLSX"));
}

#[test]
fn a_small_workbook_cannot_ask_for_endless_text() {
    use std::io::{Cursor, Read, Write};
    let subject = Subject::armies(["knight", "ogre"]);
    let table = Table::of_units(skirmish().load(&subject).unwrap().unit_sheet(&[]).unwrap());
    let mut honest = zip::ZipArchive::new(Cursor::new(xlsx([&table]).unwrap())).unwrap();
    let mut forged = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let (long, uses) = ("a".repeat(1 << 16), r#"<row><c t="s"><v>0</v></c></row>"#.repeat(2049));
    for index in 0..honest.len() {
        let (mut member, mut xml) = (honest.by_index(index).unwrap(), String::new());
        member.read_to_string(&mut xml).unwrap();
        let xml = xml.replacen("<si>", &format!("<si><t>{long}</t></si><si>"), 1);
        forged
            .start_file(member.name().unwrap(), zip::write::SimpleFileOptions::default())
            .unwrap();
        forged
            .write_all(xml.replace("<sheetData>", &format!("<sheetData>{uses}")).as_bytes())
            .unwrap();
    }
    let refusal =
        units_in(forged.finish().unwrap().into_inner(), "a.xlsx").unwrap_err().to_string();
    assert!(refusal.contains("at most 128 MB"), "{refusal}");
}
