//! The commander's targets, stance, Expertise, Power Attack and rage, each chosen by expected value.

use super::worth::{Placement, best_of, harm};
use crate::attack::Situation;
use crate::battle::Battle;
use crate::charts::Ranges;
use crate::morale::MoraleFactors;
use crate::{Mode, Orders, Posture, Ranged};

/// What a use of rage must gain now, to be worth more than keeping it.
const RAGE: f64 = 0.03;
/// What a spell must gain now, to be worth more than keeping it.
const SPELL: f64 = 0.05;
/// A shot that gains less is not worth losing, or failing to gain, the prepared state.
const PREPARATION: f64 = 0.03;

pub fn best(battle: &Battle, unit: usize) -> Orders {
    let (state, troops) = (&battle.units[unit], battle.troops(unit));
    let stand = Placement::new(battle, unit);
    let melee = stand.best_melee().map(|(enemy, _)| enemy);
    let is_resting = !state.round.has_moved && melee.is_none();
    let ranged = stand.best_shot().filter(|&(shot, worth)| match shot {
        Ranged::Cast(_) => worth > SPELL,
        Ranged::Shoot(_) => worth > if is_resting { PREPARATION } else { 0.0 },
    });
    let mut orders =
        Orders { ranged: ranged.map(|(shot, _)| shot), melee, posture: Posture::default() };
    let uses_weapon = orders.attacks().any(|(mode, _)| mode != Mode::Spell);
    let shooter = (!battle.is_engaged(unit)).then(|| nearest_shooter(battle, unit)).flatten();
    if melee.is_none() && shooter.is_none() && !battle.is_engaged(unit) {
        return orders;
    }

    let worth = |posture: Posture| {
        let stand = stand.with(posture);
        let dealt: f64 = orders.attacks().map(|(mode, enemy)| stand.dealt(mode, enemy)).sum();
        let shot = shooter.map_or(0.0, |(enemy, situation)| {
            let enemy = battle.fighter(enemy, Posture::default());
            0.5 * harm(battle, &enemy, &stand.fighter, &situation, MoraleFactors::default())
        });
        (posture, dealt - stand.taken() - shot - if posture.raging { RAGE } else { 0.0 })
    };
    // Rage and stance in every combination, then the better of the two trades on top.
    let rages = [false, state.rages > 0 && melee.is_some()];
    let stances = [false, !state.round.has_moved];
    let bases = (0..=usize::from(rages[1])).flat_map(|rage| {
        (0..=usize::from(stances[1])).map(move |stance| (rages[rage], stances[stance]))
    });
    let base = best_of(
        bases.map(|(raging, stance)| worth(Posture { raging, stance, ..Posture::default() })),
    );
    let Some((base, base_worth)) = base else { return orders };
    let expertise = (1..=troops.most_expertise).filter(|_| uses_weapon);
    let power_attack = (1..=troops.most_power_attack).filter(|_| melee.is_some());
    let trades = expertise
        .map(|expertise| Posture { expertise, ..base })
        .chain(power_attack.map(|power_attack| Posture { power_attack, ..base }));
    let mut posture = best_of([(base, base_worth)].into_iter().chain(trades.map(worth)))
        .map_or(base, |(best, _)| best);
    // Two units that both only defend would stand there for ever.
    if melee.is_some() && battle.round > state.last_busy + 3 {
        (posture.stance, posture.expertise) = (false, 0);
    }
    orders.posture = posture;
    orders
}

/// The nearest enemy that could shoot at the unit this round, and the shot.
fn nearest_shooter(battle: &Battle, unit: usize) -> Option<(usize, Situation)> {
    let spot = battle.setup.map.spot(battle.units[unit].hex);
    let near = battle.ranks(1 - battle.side(unit)).within(spot, Ranges::FARTHEST);
    let can_shoot = |&(hexes, enemy): &(u32, usize)| {
        hexes <= battle.troops(enemy).missile_reach
            && battle.ranged_problem(enemy, battle.units[enemy].hex, Mode::Missile, unit).is_none()
    };
    let (_, enemy) = near.filter(can_shoot).min()?;
    Some((enemy, battle.situation(enemy, battle.units[enemy].hex, Mode::Missile, unit)))
}
