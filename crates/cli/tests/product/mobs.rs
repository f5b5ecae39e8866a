//! A builder's mob files, through the command.

use crate::Folder;

const IMP: &str = "{\n  type: 'monster',\n  name: 'imp',\n  level: [2, 5],\n  max_hp: 30,\n}";

#[test]
fn a_warning_about_a_mob_file_shows_its_line() {
    let folder = Folder::with(&[("imp.lpml", IMP)]);
    for command in ["check imp.lpml", "sim imp novice -n 1 --include imp.lpml"] {
        let warnings = folder.run(command).stderr;
        assert!(
            warnings.contains("imp.lpml:4:3") && warnings.contains("imp.lpml:5:3"),
            "{warnings}"
        );
    }
    let changed = folder.run("sim imp novice -n 1 --include imp.lpml --set units.imp.level=1..3");
    assert!(changed.stderr.contains("--set:1:17"), "{}", changed.stderr);
}

#[test]
fn a_level_range_is_shown_as_it_can_be_typed() {
    let folder = Folder::with(&[("imp.lpml", IMP)]);
    let shown = |set: &str| folder.run(&format!("units imp --include imp.lpml {set}")).stdout;
    assert!(shown("").contains("2..5"));
    for typed in ["3..7", "3-7", "[3,7]"] {
        assert!(shown(&format!("--set units.imp.level={typed}")).contains("3..7"), "{typed}");
    }
}
