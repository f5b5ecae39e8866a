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
    Class { Fighter, Barbarian }
}

words! {
    /// Worn armor, which picks the column of the casualty tables (L13).
    Armor { None, Light, Hide, Medium, Heavy }
}

words! {
    /// A shield (L8).
    Shield { #[serde(alias = "nothing")] None, Buckler, Small, Large, Tower }
}

words! {
    /// A kind of melee weapon (L3).
    Weapon { Slashing, Crushing, TwoHanded, Polearm }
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
    /// The ground of a hex (L28).
    Terrain { Clear, Brush, LightWoods, MediumWoods, HeavyWoods, Urban }
}

words! {
    /// What may lie on the side of a hex (L28).
    Water { Stream, River, Coast }
}

words! {
    /// What a step or an attack may have to pass (L10).
    Crossing { Stream, River, Coast, UpSlope }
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
