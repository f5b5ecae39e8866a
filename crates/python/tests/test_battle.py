import copy
import pickle
from pathlib import Path

import pytest

import warmath
from warmath import Battle


@pytest.mark.parametrize("step", [None, 0.37, 5])
def test_left_alone_it_is_sims_battle(fight, step):
    armies, rules = fight
    battle = Battle(*armies, rules=rules, seed=4, battle=9)
    while battle.outcome is None:
        battle.step(step)
    assert battle.outcome == warmath.fight(*armies, rules=rules, seed=4, battle=9).outcome


@pytest.mark.parametrize("tactics", [["plain", "commander"], ["plain", "hold"]])
def test_war_law_keeps_its_sides_tactics(tactics):
    subject, options = ("2 legionaries", "3 marauders"), {"rules": "warlaw", "tactics": tactics}
    assert Battle(*subject, **options).finish() == warmath.fight(*subject, **options).outcome


@pytest.mark.parametrize(
    "twin", [Battle.clone, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_is_equal_and_apart(fight, twin):
    armies, rules = fight
    battle = Battle(*armies, rules=rules, battle=2)
    battle.step(2)
    other, before = twin(battle), battle.hash()
    assert (other.hash(), other.time, other.units) == (before, 2, battle.units)
    outcome = other.finish()
    assert battle.hash() == before != other.hash()
    assert battle.finish() == outcome


def test_events_are_told_once(fight):
    armies, rules = fight
    battle = Battle(*armies, rules=rules)
    battle.finish()
    events = battle.take_events()
    assert len({event.kind for event in events}) > 1
    assert [event.time for event in events] == sorted(event.time for event in events)
    assert battle.take_events() == []


def test_real_time_orders():
    battle = Battle("2 footmen", "1 grunt", tactics="hold")
    battle.order(0, move=(-900, 300))
    battle.order(1, {"attack": 2})
    battle.step(8)
    walker, attacker, grunt = battle.units
    assert walker.position == pytest.approx([-900, 300], abs=5)
    assert attacker.target == grunt.id
    assert grunt.life < grunt.max_life


def test_mud_orders():
    battle = Battle("1 mage", "2 ogres", rules="mud")
    before = battle.units[0]
    battle.order(0, use={"ability": "Motes", "target": 2})
    assert battle.units[0].sp < before.sp
    with pytest.raises(warmath.Error, match="middle of something"):
        battle.order(0, use={"ability": "motes"})
    with pytest.raises(warmath.Error, match="howl"):
        battle.order(0, use={"ability": "howl"})
    battle.finish()
    assert not battle.units[0].is_present


def test_units_are_read_once_for_each_state():
    battle = Battle("1 footman", "1 grunt")
    first = battle.units[0]
    battle.units.clear()
    assert battle.units[0] is first
    battle.step(10)
    assert battle.units[0].life < first.life


def test_war_law_orders_and_referee():
    battle = Battle("1 legionaries", "1 marauders", rules="warlaw")
    battle.step()
    unit = battle.referee.view().turn
    stop = battle.referee.moves(unit).stops[0].to
    battle.order(unit, move={"kind": "march", "to": stop})
    assert battle.units[unit].at == stop
    battle.referee.act("undo")
    assert battle.units[unit].at != stop
    battle.referee.act({"do": "move", "order": {"kind": "march", "to": stop}})
    assert battle.units[unit].at == stop

    duel = Battle("examples/warlaw/duel.toml")
    duel.step()
    assert duel.referee.preview(0, melee=1).attacks[0].target == 1
    duel.order(0, melee=1)
    assert duel.units[0].orders.melee == 1


@pytest.mark.parametrize(("unit", "order"), [(99, {"attack": 0}), (-1, "hold"), (0, {"atack": 1})])
def test_a_refused_order_changes_nothing(fight, unit, order):
    armies, rules = fight
    battle = Battle(*armies, rules=rules)
    before = battle.hash()
    with pytest.raises(warmath.Error):
        battle.order(unit, order)
    with pytest.raises(warmath.Error, match="cannot last"):
        battle.step(float("nan"))
    assert battle.hash() == before


def test_damaged_and_foreign_saves_are_refused(fight):
    armies, rules = fight
    with pytest.raises(warmath.Error, match="damaged"):
        Battle.restore(Battle(*armies, rules=rules).save()[:-1])
    with pytest.raises(warmath.Error, match="not a saved battle"):
        Battle.restore(b"hello")


def test_a_live_mud_battle_of_format_1_opens():
    battle = Battle.restore((Path(__file__).parent / "live-mud-battle-1.bin").read_bytes())
    assert (battle.time, [unit.kind_id for unit in battle.units]) == (5, ["squire", "cellar_rat"])
    assert battle.finish().ending.victory == 0


def test_a_host_spawns_from_the_stock_and_needs_the_subject_to_do_so_after_a_restore():
    armies = ("2 footmen", "1 grunt")
    battle = warmath.Battle(*armies)
    saved = battle.save()
    assert battle.spawn(1, "raider", at=(0, 300), count=2) == [3, 4]
    with pytest.raises(warmath.Error, match="restore it together with its subject"):
        warmath.Battle.restore(saved).spawn(1, "raider", at=(0, 300))
    again = warmath.Battle.restore(saved, *armies)
    again.spawn(1, "raider", at=(0, 300), count=2)
    assert again.hash() == battle.hash()
