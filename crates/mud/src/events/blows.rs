//! The templates of hits and misses (M100 to M102), in the notation of [`prose`](super::prose).

type Tiers = [&'static [&'static str]; 9];

/// The templates of a tier, from 0 to 9.
pub fn templates(damage_type: &str, tier: usize) -> &'static [&'static str] {
    let tiers = match damage_type {
        "bludgeoning" => &BLUDGEONING,
        "piercing" => &PIERCING,
        "slashing" => &SLASHING,
        _ => &OTHER,
    };
    tier.checked_sub(1).map_or(MISSES, |tier| tiers[tier])
}

const MISSES: &[&str] = &[
    "{A} {go|goes} for {D} with {A their} {it}, and {miss|misses}.",
    "{D} {D twist|twists} clear of {A's} {it}.",
    "{A} {lunge|lunges} at {D}, but {find|finds} only air.",
];

const BLUDGEONING: Tiers = [
    &[
        "{A} {clip|clips} {D} with {A their} {it}.",
        "{A} barely {bump|bumps} {D} with {A their} {it}.",
    ],
    &[
        "{A} {thump|thumps} {D} with {A their} {it}.",
        "{A} {land|lands} {A their} {it} on {D's} shoulder.",
    ],
    &[
        "{A} {bruise|bruises} {D} with {A their} {it}.",
        "{A} {knock|knocks} {D} back a step with {A their} {it}.",
    ],
    &[
        "{A} {wind|winds} {D} with a blow of {A their} {it}.",
        "{A} {club|clubs} {D} hard with {A their} {it}.",
    ],
    &["{A} {batter|batters} {D} with {A their} {it}.", "{D} {D reel|reels} from {A's} {it}."],
    &["{A} {hammer|hammers} {D} to {D their} knees with {A their} {it}."],
    &["Something cracks as {A} {slam|slams} {A their} {it} into {D}."],
    &["{A} {send|sends} {D} sprawling with a great swing of {A their} {it}."],
    &[
        "{A} {crush|crushes} {D} under {A their} {it}.",
        "{A} all but {flatten|flattens} {D} with {A their} {it}.",
    ],
];

const PIERCING: Tiers = [
    &[
        "{A} {prick|pricks} {D} with {A their} {it}.",
        "{A} just {nip|nips} {D} with {A their} {it}.",
    ],
    &[
        "{A} {jab|jabs} {D} with {A their} {it}.",
        "{A} {draw|draws} a bead of blood from {D} with {A their} {it}.",
    ],
    &[
        "{A} {stab|stabs} {D} with {A their} {it}.",
        "{A} {dig|digs} {A their} {it} into {D's} side.",
    ],
    &[
        "{A} {sink|sinks} {A their} {it} into {D}.",
        "{D} {D gasp|gasps} at the sting of {A's} {it}.",
    ],
    &[
        "{A} {gore|gores} {D} with {A their} {it}.",
        "{A} {drive|drives} {A their} {it} past {D's} guard.",
    ],
    &["{A} {plunge|plunges} {A their} {it} deep into {D}."],
    &["{A} {pierce|pierces} {D} to the bone with {A their} {it}."],
    &["{A} {skewer|skewers} {D} on {A their} {it}."],
    &[
        "{A} {run|runs} {D} through with {A their} {it}.",
        "{A} {impale|impales} {D} on {A their} {it}.",
    ],
];

const SLASHING: Tiers = [
    &[
        "{A} {scratch|scratches} {D} with {A their} {it}.",
        "{A} {nick|nicks} {D} with {A their} {it}.",
    ],
    &[
        "{A} {cut|cuts} {D} with {A their} {it}.",
        "{A} {score|scores} a red line across {D} with {A their} {it}.",
    ],
    &[
        "{A} {slash|slashes} {D} with {A their} {it}.",
        "{A} {rake|rakes} {D's} flank with {A their} {it}.",
    ],
    &[
        "{A} {gash|gashes} {D} with {A their} {it}.",
        "{D} {D flinch|flinches} from the edge of {A's} {it}.",
    ],
    &[
        "{A} {hack|hacks} into {D} with {A their} {it}.",
        "{A} {tear|tears} a long wound in {D} with {A their} {it}.",
    ],
    &["{A} {carve|carves} deep into {D} with {A their} {it}."],
    &["{A} {lay|lays} {D} open with {A their} {it}."],
    &["Blood flies as {A} {rend|rends} {D} with {A their} {it}."],
    &[
        "{A} {cleave|cleaves} {D} with {A their} {it}.",
        "{A} all but {halve|halves} {D} with {A their} {it}.",
    ],
];

const OTHER: Tiers = [
    &["{A} {graze|grazes} {D} with {A their} {it}."],
    &["{A} {hit|hits} {D} with {A their} {it}."],
    &["{A} {hurt|hurts} {D} with {A their} {it}."],
    &["{A} {wound|wounds} {D} with {A their} {it}."],
    &["{A} {stagger|staggers} {D} with {A their} {it}."],
    &["{A} {maul|mauls} {D} with {A their} {it}."],
    &["{A} {savage|savages} {D} with {A their} {it}."],
    &["{A} {maim|maims} {D} with {A their} {it}."],
    &["{A} {devastate|devastates} {D} with {A their} {it}."],
];
