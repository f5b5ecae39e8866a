//! The one table of the game's object fields. Reading and writing both go by it.

use std::fmt::{self, Display};

use super::catalog::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub kind: Kind,
    /// In object files.
    pub id: [u8; 4],
    pub storage: Storage,
    pub layout: Layout,
    /// Which weapon or effect it belongs to, counted from 0.
    pub slot: usize,
    /// In the tables and profile text, without any number.
    pub column: &'static str,
    /// In warmath's definition; empty if no one value there stands for it.
    key: &'static str,
    /// In the World Editor.
    label: &'static str,
}

/// A value's type in an object file, with its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Whole = 0,
    Real = 2,
    Text = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Single,
    /// The first item of a list in profile text.
    First,
    /// A column for each slot, as in `cool2`.
    Numbered,
    /// An item of a list in profile text for each slot.
    Listed,
    /// A column for each level.
    Levelled,
}

/// A group has a kind, a layout and a count of slots. A row has the id, column, storage, key and
/// label of the first slot.
macro_rules! fields {
    ($($kind:ident $layout:ident $slots:literal {
        $($name:ident $id:literal $column:literal $storage:ident $key:literal $label:literal)*
    })*) => {
        $($(pub const $name: Field = Field {
            kind: Kind::$kind,
            id: *$id,
            storage: Storage::$storage,
            layout: Layout::$layout,
            slot: 0,
            column: $column,
            key: $key,
            label: $label,
        };)*)*
        const ALL: &[(Field, usize)] = &[$($(($name, $slots),)*)*];
    };
}

fields! {
    Unit Single 1 {
        NAME              b"unam" "Name"         Text  "name"               "Text - Name"
        RACE              b"urac" "race"         Text  "race"               "Stats - Race"
        LEVEL             b"ulev" "level"        Whole "level"              "Stats - Level"
        GOLD              b"ugol" "goldcost"     Whole "gold"               "Stats - Gold Cost"
        LUMBER            b"ulum" "lumbercost"   Whole "lumber"             "Stats - Lumber Cost"
        FOOD              b"ufoo" "fused"        Whole "food"               "Stats - Food Cost"
        HP                b"uhpm" "HP"           Whole "hp"                 "Stats - Hit Points Maximum (Base)"
        REGEN             b"uhpr" "regenHP"      Real  "regen"              "Stats - Hit Points Regeneration Rate"
        REGEN_WHEN        b"uhrt" "regenType"    Text  "regen_when"         "Stats - Hit Points Regeneration Type"
        MANA              b"umpm" "manaN"        Whole "mana"               "Stats - Mana Maximum"
        MANA_REGEN        b"umpr" "regenMana"    Real  "mana_regen"         "Stats - Mana Regeneration"
        IS_BUILDING       b"ubdg" "isbldg"       Whole ""                   "Stats - Is a Building"
        CLASSES           b"utyp" "type"         Text  ""                   "Stats - Unit Classification"
        ARMOR             b"udef" "def"          Whole "armor"              "Combat - Defense Base"
        ARMOR_PER_UPGRADE b"udup" "defUp"        Whole "armor_per_upgrade"  "Combat - Defense Upgrade Bonus"
        DEFENSE           b"udty" "defType"      Text  "defense"            "Combat - Defense Type"
        TARGETED_AS       b"utar" "targType"     Text  ""                   "Combat - Targeted as"
        WEAPONS_ON        b"uaen" "weapsOn"      Whole ""                   "Combat - Attacks Enabled"
        ACQUIRE           b"uacq" "acquire"      Real  "acquire"            "Combat - Acquisition Range"
        MIN_RANGE         b"uamn" "minRange"     Whole "min_range"          "Combat - Minimum Attack Range"
        SPEED             b"umvs" "spd"          Whole "speed"              "Movement - Speed Base"
        MIN_SPEED         b"umis" "minSpd"       Whole ""                   "Movement - Speed Minimum"
        MAX_SPEED         b"umas" "maxSpd"       Whole ""                   "Movement - Speed Maximum"
        TURN_RATE         b"umvr" "turnRate"     Real  "turn_rate"          "Movement - Turn Rate"
        MOVEMENT          b"umvt" "movetp"       Text  ""                   "Movement - Type"
        HEIGHT            b"umvh" "moveHeight"   Real  "height"             "Movement - Height"
        COLLISION         b"ucol" "collision"    Real  "collision"          "Pathing - Collision Size"
        PATHING           b"upat" "pathTex"      Text  ""                   "Pathing - Pathing Map"
        WALK_WINDOW       b"uprw" "propWin"      Real  "walk_window"        "Art - Propulsion Window (degrees)"
        LAUNCH_X          b"ulpx" "launchX"      Real  "launch.0"           "Art - Projectile Launch - X"
        LAUNCH_Y          b"ulpy" "launchY"      Real  "launch.1"           "Art - Projectile Launch - Y"
        LAUNCH_Z          b"ulpz" "launchZ"      Real  "launch.2"           "Art - Projectile Launch - Z"
        IMPACT_HEIGHT     b"uimz" "impactZ"      Real  "impact_height"      "Art - Projectile Impact - Z"
        CAST_POINT        b"ucpt" "castpt"       Real  "cast_point"         "Art - Animation - Cast Point"
        CAST_BACKSWING    b"ucbs" "castbsw"      Real  "cast_backswing"     "Art - Animation - Cast Backswing"
        DEATH_TIME        b"udtm" "death"        Real  "death_time"         "Art - Death Time (seconds)"
        ABILITIES         b"uabi" "abilList"     Text  "abilities"          "Abilities - Normal"
        UPGRADES          b"upgr" "upgrades"     Text  "upgrades"           "Techtree - Upgrades Used"
        SKILLS            b"uhab" "heroAbilList" Text  "hero.skills"        "Abilities - Hero"
        PRIMARY           b"upra" "Primary"      Text  "hero.primary"       "Stats - Primary Attribute"
        STR               b"ustr" "STR"          Whole "hero.str"           "Stats - Starting Strength"
        AGI               b"uagi" "AGI"          Whole "hero.agi"           "Stats - Starting Agility"
        INT               b"uint" "INT"          Whole "hero.int"           "Stats - Starting Intelligence"
        STR_PER_LEVEL     b"ustp" "STRplus"      Real  "hero.str_per_level" "Stats - Strength per Level"
        AGI_PER_LEVEL     b"uagp" "AGIplus"      Real  "hero.agi_per_level" "Stats - Agility per Level"
        INT_PER_LEVEL     b"uinp" "INTplus"      Real  "hero.int_per_level" "Stats - Intelligence per Level"
        BUILDS            b"ubui" "Builds"       Text  ""                   "Techtree - Structures Built"
        TRAINS            b"utra" "Trains"       Text  ""                   "Techtree - Units Trained"
        UNIT_REQUIRES     b"ureq" "Requires"     Text  ""                   "Techtree - Requirements"
        UPGRADES_TO       b"uupt" "Upgrade"      Text  ""                   "Techtree - Upgrades To"
        RESEARCHES        b"ures" "Researches"   Text  ""                   "Techtree - Researches Available"
        SELLS_UNITS       b"useu" "Sellunits"    Text  ""                   "Techtree - Units Sold"
        SELLS_ITEMS       b"usei" "Sellitems"    Text  ""                   "Techtree - Items Sold"
        MAKES_ITEMS       b"umki" "Makeitems"    Text  ""                   "Techtree - Items Made"
    }
    Unit First 1 {
        SUFFIX b"unsf" "EditorSuffix" Text "" "Text - Name - Editor Suffix"
    }
    Unit Numbered 2 {
        CLASS          b"ua1w" "weapTp"      Text  "weapon.class"          "Combat - Attack 1 - Weapon Type"
        ATTACK         b"ua1t" "atkType"     Text  "weapon.attack"         "Combat - Attack 1 - Attack Type"
        DICE           b"ua1d" "dice"        Whole ""                      "Combat - Attack 1 - Damage Number of Dice"
        SIDES          b"ua1s" "sides"       Whole ""                      "Combat - Attack 1 - Damage Sides per Die"
        BASE_DAMAGE    b"ua1b" "dmgplus"     Whole ""                      "Combat - Attack 1 - Damage Base"
        COOLDOWN       b"ua1c" "cool"        Real  "weapon.cooldown"       "Combat - Attack 1 - Cooldown Time"
        DAMAGE_POINT   b"udp1" "dmgpt"       Real  "weapon.damage_point"   "Combat - Attack 1 - Animation Damage Point"
        BACKSWING      b"ubs1" "backSw"      Real  "weapon.backswing"      "Combat - Attack 1 - Animation Backswing Point"
        RANGE          b"ua1r" "rangeN"      Whole "weapon.range"          "Combat - Attack 1 - Range"
        RANGE_BUFFER   b"urb1" "RngBuff"     Real  "weapon.range_buffer"   "Combat - Attack 1 - Range Motion Buffer"
        TARGETS        b"ua1g" "targs"       Text  "weapon.targets"        "Combat - Attack 1 - Targets Allowed"
        FULL_AREA      b"ua1f" "Farea"       Whole "weapon.full_area"      "Combat - Attack 1 - Area of Effect (Full Damage)"
        HALF_AREA      b"ua1h" "Harea"       Whole "weapon.half_area"      "Combat - Attack 1 - Area of Effect (Medium Damage)"
        QUARTER_AREA   b"ua1q" "Qarea"       Whole "weapon.quarter_area"   "Combat - Attack 1 - Area of Effect (Small Damage)"
        HALF_FACTOR    b"uhd1" "Hfact"       Real  "weapon.half_factor"    "Combat - Attack 1 - Damage Factor - Medium"
        QUARTER_FACTOR b"uqd1" "Qfact"       Real  "weapon.quarter_factor" "Combat - Attack 1 - Damage Factor - Small"
        SPLASH_TARGETS b"ua1p" "splashTargs" Text  "weapon.splash_targets" "Combat - Attack 1 - Area of Effect Targets"
        TARGET_COUNT   b"utc1" "targCount"   Whole "weapon.target_count"   "Combat - Attack 1 - Maximum Number of Targets"
        DAMAGE_LOSS    b"udl1" "damageLoss"  Real  "weapon.damage_loss"    "Combat - Attack 1 - Damage Loss Factor"
        SPILL_DISTANCE b"usd1" "spillDist"   Real  "weapon.spill_distance" "Combat - Attack 1 - Damage Spill Distance"
        SPILL_RADIUS   b"usr1" "spillRadius" Real  "weapon.spill_radius"   "Combat - Attack 1 - Damage Spill Radius"
    }
    Unit Listed 2 {
        MISSILE_SPEED  b"ua1z" "Missilespeed"  Whole "weapon.missile_speed"  "Combat - Attack 1 - Projectile Speed"
        MISSILE_HOMING b"umh1" "MissileHoming" Whole "weapon.missile_homing" "Combat - Attack 1 - Projectile Homing Enabled"
        MISSILE_ARC    b"uma1" "Missilearc"    Real  "weapon.missile_arc"    "Combat - Attack 1 - Projectile Arc"
        MISSILE_ART    b"ua1m" "Missileart"    Text  "weapon.missile_art"    "Combat - Attack 1 - Projectile Art"
    }
    Ability Single 1 {
        ABILITY_NAME    b"anam" "Name"           Text  "name"       "Text - Name"
        LEVELS          b"alev" "levels"         Whole "levels"     "Stats - Levels"
        HERO_LEVEL      b"arlv" "reqLevel"       Whole "hero_level" "Stats - Required Level"
        LEVEL_SKIP      b"alsk" "levelSkip"      Whole "level_skip" "Stats - Level Skip Requirement"
        CHECKS_REQUIRES b"achd" "checkDep"       Whole ""           "Techtree - Check Dependencies"
        REQUIRES        b"areq" "Requires"       Text  ""           "Techtree - Requirements"
        REQUIRED_LEVELS b"arqa" "Requiresamount" Text  ""           "Techtree - Requirements - Levels"
    }
    Ability First 1 {
        SPELL_SPEED b"amsp" "Missilespeed" Whole "missile_speed" "Art - Missile Speed"
        SPELL_ARC   b"amac" "Missilearc"   Real  "missile_arc"   "Art - Missile Arc"
        SPELL_ART   b"amat" "Missileart"   Text  "missile_art"   "Art - Missile Art"
    }
    // Each base ability has ids of its own for its unit and its data. Those with a `#` stand for them all.
    Ability Levelled 1 {
        MANA_COST      b"amcs" "Cost"    Whole "cost"          "Stats - Mana Cost"
        SPELL_COOLDOWN b"acdn" "Cool"    Real  "cooldown"      "Stats - Cooldown"
        CAST_TIME      b"acas" "Cast"    Real  "cast_time"     "Stats - Casting Time"
        CAST_RANGE     b"aran" "Rng"     Real  "range"         "Stats - Cast Range"
        AREA           b"aare" "Area"    Real  "area"          "Stats - Area of Effect"
        DURATION       b"adur" "Dur"     Real  "duration"      "Stats - Duration - Normal"
        HERO_DURATION  b"ahdu" "HeroDur" Real  "hero_duration" "Stats - Duration - Hero"
        SPELL_TARGETS  b"atar" "targs"   Text  "targets"       "Stats - Targets Allowed"
        BUFFS          b"abuf" "BuffID"  Text  ""              "Stats - Buffs"
        UNIT           b"#U##" "UnitID"  Text  "unit"          "Data - Unit Type"
        DATA_A         b"#D#a" "DataA"   Real  "data_a"        "Data - Data A"
        DATA_B         b"#D#b" "DataB"   Real  "data_b"        "Data - Data B"
        DATA_C         b"#D#c" "DataC"   Real  "data_c"        "Data - Data C"
        DATA_D         b"#D#d" "DataD"   Real  "data_d"        "Data - Data D"
        DATA_E         b"#D#e" "DataE"   Real  "data_e"        "Data - Data E"
        DATA_F         b"#D#f" "DataF"   Real  "data_f"        "Data - Data F"
        DATA_G         b"#D#g" "DataG"   Real  "data_g"        "Data - Data G"
        DATA_H         b"#D#h" "DataH"   Real  "data_h"        "Data - Data H"
        DATA_I         b"#D#i" "DataI"   Real  "data_i"        "Data - Data I"
        DATA_J         b"#D#j" "DataJ"   Real  "data_j"        "Data - Data J"
    }
    Item Single 1 {
        ITEM_NAME      b"unam" "Name"       Text  "name"      "Text - Name"
        ITEM_GOLD      b"igol" "goldcost"   Whole "gold"      "Stats - Gold Cost"
        ITEM_ABILITIES b"iabi" "abilList"   Text  "abilities" "Abilities - Abilities"
        CHARGES        b"iuse" "uses"       Whole "charges"   "Stats - Number of Charges"
        IS_LOOT        b"iprn" "pickRandom" Whole ""          "Stats - Include As Random Choice"
    }
    Upgrade Single 1 {
        UPGRADE_LEVELS      b"glvl" "maxlevel"   Whole "levels"      "Stats - Levels"
        UPGRADE_GOLD        b"gglb" "goldbase"   Whole "gold"        "Stats - Gold Base"
        UPGRADE_GOLD_STEP   b"gglm" "goldmod"    Whole "gold_step"   "Stats - Gold Increment"
        UPGRADE_LUMBER      b"glmb" "lumberbase" Whole "lumber"      "Stats - Lumber Base"
        UPGRADE_LUMBER_STEP b"glmm" "lumbermod"  Whole "lumber_step" "Stats - Lumber Increment"
    }
    Upgrade Levelled 1 {
        UPGRADE_NAME b"gnam" "Name" Text "name" "Text - Name"
    }
    Upgrade Numbered 4 {
        EFFECT         b"gef1" "effect" Text  ""                  "Data - Effect 1"
        EFFECT_BASE    b"gba1" "base"   Real  "effects.0.base"    "Data - Effect 1 - Base"
        EFFECT_STEP    b"gmo1" "mod"    Real  "effects.0.step"    "Data - Effect 1 - Increment"
        EFFECT_ABILITY b"gco1" "code"   Text  "effects.0.ability" "Data - Effect 1 - Ability"
    }
    Destructable Single 1 {
        OBSTACLE_NAME        b"bnam" "Name"     Text  "name"      "Text - Name"
        OBSTACLE_HP          b"bhps" "HP"       Real  "hp"        "Stats - Hit Points"
        OBSTACLE_RADIUS      b"brad" "radius"   Real  "collision" "Art - Elevation Sample Radius"
        OBSTACLE_TARGETED_AS b"btar" "targType" Text  "counts_as" "Combat - Targeted As"
        OBSTACLE_PATHING     b"bptx" "pathTex"  Text  ""          "Pathing - Pathing Texture"
    }
}

pub const DATA: [Field; 10] =
    [DATA_A, DATA_B, DATA_C, DATA_D, DATA_E, DATA_F, DATA_G, DATA_H, DATA_I, DATA_J];

impl Field {
    /// Every field of a kind, in every slot.
    pub fn all(kind: Kind) -> impl Iterator<Item = Self> {
        let fields = ALL.iter().filter(move |(field, _)| field.kind == kind);
        fields.flat_map(|&(field, slots)| (0..slots).map(move |slot| field.of(slot)))
    }

    /// The same field of another weapon or effect, whose id has its own number in place of a 1.
    pub fn of(self, slot: usize) -> Self {
        let id = self.id.map(|byte| if byte == b'1' { b'1' + slot as u8 } else { byte });
        Self { id, slot, ..self }
    }

    pub fn of_first_slot(self) -> Self {
        let first = ALL.iter().map(|&(first, _)| first).find(|first| first.of(self.slot) == self);
        first.unwrap_or(self)
    }

    /// Gives `read` the column's name in lower case, followed by the slot's number or by `level`.
    pub fn with_column<T>(&self, level: Option<u32>, read: impl FnOnce(&str) -> T) -> T {
        let number = level.or((self.layout == Layout::Numbered).then_some(self.slot as u32 + 1));
        // Loading asks for hundreds of thousands, so the name is made on the stack.
        let (mut name, length) = ([0; 20], self.column.len());
        name[..length].copy_from_slice(self.column.as_bytes());
        name[length] = b'0' + number.unwrap_or_default() as u8;
        name.make_ascii_lowercase();
        read(str::from_utf8(&name[..length + usize::from(number.is_some())]).unwrap_or_default())
    }

    /// Its key in a w3x2lni project.
    pub fn project_key(&self) -> String {
        match self.layout {
            Layout::Numbered => format!("{}{}", self.column, self.slot + 1),
            Layout::Listed => format!("{}_{}", self.column, self.slot + 1),
            _ => self.column.into(),
        }
    }

    /// Its path in warmath's definition, as in `weapon2.cooldown`.
    pub fn key(&self) -> String {
        match self.slot {
            0 => self.key.into(),
            slot => self.key.replace("weapon.", "weapon2.").replace(".0.", &format!(".{slot}.")),
        }
    }

    /// As in `Combat - Attack 2 - Cooldown Time`.
    pub fn label(&self) -> String {
        self.label.replacen('1', &(self.slot + 1).to_string(), 1)
    }

    /// 1 for DataA, 2 for DataB and so on; 0 for any other field.
    pub fn data_column(&self) -> u32 {
        (1..).zip(DATA).find(|(_, data)| data == self).map_or(0, |(column, _)| column)
    }
}

impl Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.with_column(None, |name| formatter.write_str(name))
    }
}
