//! The words that the charts are indexed by.

/// An enumeration that is typed in scenarios, indexes charts and is shown in logs.
macro_rules! words {
    ($(#[$about:meta])* $name:ident { $($(#[$word_about:meta])* $word:ident),* $(,)? }) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord,
            enum_map::Enum, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
        )]
        #[serde(rename_all = "snake_case")]
        $(#[$about])*
        pub enum $name { $($(#[$word_about])* $word),* }

        impl $name {
            #[allow(dead_code, reason = "not every list of words is walked")]
            pub const ALL: &[Self] = &[$(Self::$word),*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                let word = serde_json::json!(self);
                formatter.write_str(&word.as_str().unwrap_or_default().replace('_', " "))
            }
        }
    };
}

words! {
    /// A unit's class (L22).
    Class { #[serde(alias = "warrior")] Fighter, Barbarian }
}

words! {
    /// Worn armor, which picks the column of the casualty tables (L13). D&D's names, such as `chainmail`, serve too.
    Armor {
        #[serde(alias = "robes", alias = "unarmored")]
        None,
        #[serde(alias = "padded", alias = "leather", alias = "studded_leather", alias = "chain_shirt")]
        Light,
        Hide,
        #[serde(alias = "scale_mail", alias = "chainmail", alias = "chain_mail", alias = "breastplate")]
        Medium,
        #[serde(alias = "splint_mail", alias = "banded_mail", alias = "half_plate", alias = "full_plate")]
        #[serde(alias = "plate", alias = "plate_mail")]
        Heavy,
    }
}

words! {
    /// A shield (L8).
    Shield {
        #[serde(alias = "nothing")]
        None,
        Buckler,
        #[serde(alias = "small_wooden", alias = "small_steel", alias = "light", alias = "light_wooden")]
        #[serde(alias = "light_steel")]
        Small,
        #[serde(alias = "large_wooden", alias = "large_steel", alias = "heavy", alias = "heavy_wooden")]
        #[serde(alias = "heavy_steel")]
        Large,
        Tower,
    }
}

words! {
    /// A kind of melee weapon (L3). D&D's names, such as `greataxe`, serve too.
    Weapon {
        #[serde(alias = "sword", alias = "longsword", alias = "long_sword", alias = "shortsword")]
        #[serde(alias = "short_sword", alias = "bastard_sword", alias = "scimitar", alias = "rapier")]
        #[serde(alias = "dagger", alias = "sickle", alias = "kukri", alias = "axe")]
        #[serde(alias = "battleaxe", alias = "battle_axe", alias = "handaxe", alias = "hand_axe")]
        #[serde(alias = "dwarven_waraxe", alias = "claw", alias = "claws", alias = "bite")]
        Slashing,
        #[serde(alias = "club", alias = "mace", alias = "light_mace", alias = "heavy_mace")]
        #[serde(alias = "morningstar", alias = "morning_star", alias = "warhammer", alias = "war_hammer")]
        #[serde(alias = "light_hammer", alias = "flail", alias = "light_flail", alias = "light_pick")]
        #[serde(alias = "heavy_pick", alias = "quarterstaff", alias = "staff", alias = "slam")]
        #[serde(alias = "hooves", alias = "unarmed")]
        Crushing,
        #[serde(alias = "greataxe", alias = "great_axe", alias = "greatsword", alias = "great_sword")]
        #[serde(alias = "greatclub", alias = "great_club", alias = "falchion", alias = "heavy_flail")]
        #[serde(alias = "dire_flail", alias = "scythe", alias = "orc_double_axe", alias = "two_bladed_sword")]
        TwoHanded,
        #[serde(alias = "spear", alias = "halfspear", alias = "shortspear", alias = "longspear")]
        #[serde(alias = "long_spear", alias = "pike", alias = "halberd", alias = "glaive")]
        #[serde(alias = "guisarme", alias = "ranseur", alias = "trident", alias = "lance")]
        #[serde(alias = "light_lance", alias = "heavy_lance", alias = "gore")]
        Polearm,
    }
}

words! {
    /// One of the six casualty tables (L13).
    Table { Slashing, Crushing, TwoHanded, Polearm, Missile, Elemental }
}

words! {
    /// A formation or defense (L20).
    Formation {
        Chequered, Column, LegionBattle, Line, OpenHorde, Phalanx, Retreat, Spear, Square, Wedge,
        ShieldWall, Tortoise,
    }
}

words! {
    /// A morale state (L18).
    Morale { Routed, Disordered, Normal, Prepared }
}

words! {
    /// A casualty state (L18, L26).
    CasualtyState { Full, ThreeQuarters, Half, Quarter }
}

words! {
    /// The ground of a hex (L28, L47).
    Terrain { Clear, Brush, LightWoods, MediumWoods, HeavyWoods, Urban, Tower }
}

words! {
    /// What may lie on the side of a hex (L28).
    Water { Stream, River, Coast }
}

words! {
    /// What a step or an attack may have to pass (L10).
    Crossing { Stream, River, Coast, UpSlope, Wall, Gate }
}

words! {
    /// What may be built on the side of a hex (L46).
    Barrier { Wall, Gate }
}

words! {
    /// A creature's size in D&D (L50).
    CreatureSize { Fine, Diminutive, Tiny, Small, Medium, Large, Huge, Gargantuan, Colossal }
}

words! {
    /// A column of the movement costs (L17).
    Pace { General, Battle, Column, Routed }
}

words! {
    /// The side of a unit that another stands on (L29).
    Aspect { Front, Flank, Rear }
}

impl From<Weapon> for Table {
    fn from(weapon: Weapon) -> Self {
        match weapon {
            Weapon::Slashing => Self::Slashing,
            Weapon::Crushing => Self::Crushing,
            Weapon::TwoHanded => Self::TwoHanded,
            Weapon::Polearm => Self::Polearm,
        }
    }
}

impl From<Water> for Crossing {
    fn from(water: Water) -> Self {
        match water {
            Water::Stream => Self::Stream,
            Water::River => Self::River,
            Water::Coast => Self::Coast,
        }
    }
}

impl From<Barrier> for Crossing {
    fn from(barrier: Barrier) -> Self {
        match barrier {
            Barrier::Wall => Self::Wall,
            Barrier::Gate => Self::Gate,
        }
    }
}
