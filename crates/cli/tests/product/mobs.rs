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

#[test]
fn a_mudlibs_root_is_counted_and_what_it_skips_is_named() {
    let folder = Folder::with(&[
        ("lib/adm/etc/months.lpml", "['Jan']"),
        ("lib/d/mobs/imp.lpml", IMP),
        ("lib/obj/weapon/1h/axe.lpml", "{name: 'axe', type: 'slashing', dc: 4.0}"),
    ]);
    let ran = folder.run("check lib");
    assert!(ran.stdout.contains("2 definitions (units 1, items 1)"), "{}", ran.stdout);
    assert!(ran.stderr.contains("months.lpml"), "{}", ran.stderr);
    assert!(folder.refusal("check lib/adm").contains("no mob or item is defined in"));
}

#[test]
fn every_result_names_the_revision_that_it_played() {
    let folder = Folder::with(&[("lib/d/mobs/imp.lpml", IMP)]);
    let assert_played = |options: &str, revision: &str| {
        for command in ["sim imp novice -n 1", "fight imp novice", "hit imp novice", "zone -n 1"] {
            let told = folder.ok(&format!("{command} --include lib {options}"));
            assert!(told.contains(&format!("Oxidus revision {revision}")), "{told}");
        }
    };
    assert_played("", "11df6031");
    folder.write("lib/adm/etc/default.lpml", "{COMBAT: {BASE_DAMAGE: 6}}");
    assert_played("", "1d68ba26");
    assert_played("--set settings.revision=11df6031", "11df6031");
}

#[test]
fn apply_writes_into_the_files_of_weapons_and_armour() {
    let folder = Folder::with(&[
        ("lib/obj/weapon/axe.lpml", "{dc: 4.0} // sharp"),
        ("lib/obj/armour/cap.lpml", "{slot: 'head', defence: {slashing: 2, fire: 1}}"),
    ]);
    folder.ok(
        "apply lib --in-place --set items.axe.weapon.dc=6.5 --set items.cap.armor.defense.fire=3",
    );
    assert_eq!(folder.read("lib/obj/weapon/axe.lpml"), "{dc: 6.5} // sharp");
    assert!(folder.read("lib/obj/armour/cap.lpml").contains("fire: 3"));
}
