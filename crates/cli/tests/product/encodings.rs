//! Each kind of text file, as Windows programs save it.

use crate::Folder;

/// Names that a detector takes for Baltic or Central European text unless it leans to the west.
const NAMES: [&str; 6] = ["Épéiste", "Maître", "Œil", "Così", "Troll’s £5 axe", "Fußsoldat"];

fn as_windows_saves(text: &str) -> [Vec<u8>; 4] {
    let text = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    [
        encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
    ]
}

#[test]
fn every_encoding_gives_the_clean_files_unit() {
    let folder = Folder::with(&[]);
    for (file, rules, text) in [
        ("a.toml", "warlaw", "[units.a]\nbase = 'legionary'\nname = 'NAME'\n"),
        ("a.csv", "warlaw", "id;base;name\na;legionary;NAME\n"),
        ("a.lpml", "mud", "{\n  type: 'monster',\n  name: 'NAME',\n  level: 3,\n}\n"),
    ] {
        for name in NAMES {
            let unit = |bytes: Vec<u8>| {
                folder.write(file, bytes);
                folder.json(&format!("units a --rules {rules} --include {file}"))[0].take()
            };
            let text = text.replace("NAME", name);
            let clean = unit(text.clone().into());
            assert_eq!(clean["name"], name);
            as_windows_saves(&text).into_iter().for_each(|bytes| assert_eq!(unit(bytes), clean));
        }
    }
}
