//! The game's enumerations (W1, W27). Each also accepts the map editor's word.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many attack types, and how many defense types, a game of the user's own can add.
pub const OWN_TYPES: usize = 20;

macro_rules! words {
    ($(#[$meta:meta])* $name:ident and own { $($variants:tt)* }) => {
        words! { $(#[$meta])* $name { $($variants)* } {
                #[serde(rename = "#1")] #[schemars(skip)] #[doc(hidden)] Own1,
                #[serde(rename = "#2")] #[schemars(skip)] #[doc(hidden)] Own2,
                #[serde(rename = "#3")] #[schemars(skip)] #[doc(hidden)] Own3,
                #[serde(rename = "#4")] #[schemars(skip)] #[doc(hidden)] Own4,
                #[serde(rename = "#5")] #[schemars(skip)] #[doc(hidden)] Own5,
                #[serde(rename = "#6")] #[schemars(skip)] #[doc(hidden)] Own6,
                #[serde(rename = "#7")] #[schemars(skip)] #[doc(hidden)] Own7,
                #[serde(rename = "#8")] #[schemars(skip)] #[doc(hidden)] Own8,
                #[serde(rename = "#9")] #[schemars(skip)] #[doc(hidden)] Own9,
                #[serde(rename = "#10")] #[schemars(skip)] #[doc(hidden)] Own10,
                #[serde(rename = "#11")] #[schemars(skip)] #[doc(hidden)] Own11,
                #[serde(rename = "#12")] #[schemars(skip)] #[doc(hidden)] Own12,
                #[serde(rename = "#13")] #[schemars(skip)] #[doc(hidden)] Own13,
                #[serde(rename = "#14")] #[schemars(skip)] #[doc(hidden)] Own14,
                #[serde(rename = "#15")] #[schemars(skip)] #[doc(hidden)] Own15,
                #[serde(rename = "#16")] #[schemars(skip)] #[doc(hidden)] Own16,
                #[serde(rename = "#17")] #[schemars(skip)] #[doc(hidden)] Own17,
                #[serde(rename = "#18")] #[schemars(skip)] #[doc(hidden)] Own18,
                #[serde(rename = "#19")] #[schemars(skip)] #[doc(hidden)] Own19,
                #[serde(rename = "#20")] #[schemars(skip)] #[doc(hidden)] Own20,
        } }

        impl $name {
            /// Its place in [`Self::ALL`], where a game's own types count as `unknown`.
            pub(crate) fn place(self) -> usize {
                self.min(Self::Unknown) as usize
            }
        }
    };
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)* } $({ $($own:tt)* })?) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($(#[$variant_meta])* $variant,)* $($($own)*)? }

        impl $name {
            /// In the order of the game's tables.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.serialize(formatter)
            }
        }
    };
}

words! {
    /// Picks the row of the type matrix. `unknown` has multiplier 1.
    AttackType and own {
        #[default]
        Normal,
        #[serde(alias = "piercing")]
        Pierce,
        Siege,
        Magic,
        Chaos,
        #[serde(alias = "spell")]
        Spells,
        Hero,
        Unknown,
    }
}

words! {
    /// Picks the column of the type matrix. `unknown` has multiplier 1.
    DefenseType and own {
        #[serde(alias = "light")]
        Small,
        Medium,
        #[serde(alias = "heavy")]
        Large,
        #[serde(alias = "fortified")]
        Fort,
        #[default]
        Normal,
        Hero,
        Divine,
        #[serde(alias = "unarmored")]
        None,
        Unknown,
    }
}

words! {
    /// Decides whether damage meets armor and immunities.
    DamageType {
        Normal,
        Enhanced,
        Poison,
        SlowPoison,
        Disease,
        Acid,
        Demolition,
        #[default]
        Magic,
        Fire,
        Cold,
        Lightning,
        Sonic,
        Force,
        Death,
        Divine,
        Mind,
        Plant,
        Defensive,
        SpiritLink,
        ShadowStrike,
        Universal,
        Unknown,
    }
}

impl DamageType {
    pub fn is_physical(self) -> bool {
        self < Self::Magic
    }

    pub fn is_magical(self) -> bool {
        (Self::Magic..Self::Universal).contains(&self)
    }
}

words! {
    /// How an attack reaches its target. Only `normal` is melee.
    WeaponClass {
        #[default]
        #[serde(alias = "melee")]
        Normal,
        Instant,
        Missile,
        #[serde(alias = "missile_splash", alias = "splash")]
        Msplash,
        #[serde(alias = "missile_bounce", alias = "bounce")]
        Mbounce,
        #[serde(alias = "missile_line", alias = "line")]
        Mline,
        Artillery,
        #[serde(alias = "artillery_line")]
        Aline,
    }
}

impl WeaponClass {
    pub fn is_melee(self) -> bool {
        self == Self::Normal
    }

    pub fn flies(self) -> bool {
        self >= Self::Missile
    }

    /// Whether it is fired at a point of the ground.
    pub fn is_shell(self) -> bool {
        self >= Self::Artillery
    }
}

words! {
    /// When a unit's own regeneration works.
    RegenWhen {
        #[default]
        Always,
        Night,
        Day,
        Blight,
        #[serde(alias = "never")]
        None,
    }
}

words! {
    /// A hero attribute.
    Attribute {
        #[default]
        #[serde(alias = "str")]
        Strength,
        #[serde(alias = "agi")]
        Agility,
        #[serde(alias = "int")]
        Intelligence,
    }
}
