//! `war3map.w3i`, as far as the tables that the map selects.

use super::bytes::Bytes;

#[derive(Debug, PartialEq)]
pub struct Info {
    /// Of the file's format.
    pub version: i32,
    /// Often a `TRIGSTR_` reference.
    pub name: String,
    pub is_melee: bool,
    /// 0 is Reign of Chaos, 1 The Frozen Throne, and 2 Forsaken Kingdom.
    pub data_version: i32,
}

const FIRST_FROZEN_THRONE: i32 = 25;

impl Info {
    pub fn new(
        version: i32,
        name: String,
        has_melee_flag: bool,
        data_set: i32,
        data_version: Option<i32>,
    ) -> Result<Self, String> {
        let is_melee = match data_set {
            -1 | 0 => has_melee_flag,
            1 => false,
            2 => true,
            _ => return Err(format!("data set {data_set} is not one that warmath knows")),
        };
        let data_version = data_version.unwrap_or((version >= FIRST_FROZEN_THRONE).into());
        if !(0..=2).contains(&data_version) {
            return Err(format!("game data version {data_version} is not one that warmath knows"));
        }
        Ok(Self { version, name, is_melee, data_version })
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        const MELEE_FLAG: i32 = 4;
        let mut bytes = Bytes::new(bytes);
        let version = bytes.int()?;
        // Version 39 has new fields, and it is not known which of 34 to 38 have them.
        if !matches!(version, 18..=33 | 39) {
            return Err(format!("version {version} is not one that warmath reads"));
        }
        let _saves_and_editor = bytes.take(8)?;
        let _game_version = bytes.take(if version >= 27 { 16 } else { 0 })?;
        let name = String::from_utf8_lossy(bytes.text()?).into_owned();
        skip_texts(&mut bytes, 3)?;
        let _bounds_and_size = bytes.take(56)?;
        let has_melee_flag = bytes.int()? & MELEE_FLAG != 0;
        let (mut data_set, mut data_version) = (0, None);
        if version >= FIRST_FROZEN_THRONE {
            let _tileset_and_loading_screen = bytes.take(if version >= 39 { 9 } else { 5 })?;
            skip_texts(&mut bytes, 4)?;
            data_set = bytes.int()?;
        }
        if version >= 31 {
            skip_texts(&mut bytes, 4)?;
            let _fog_and_weather = bytes.take(if version >= 39 { 48 } else { 24 })?;
            let _sound = bytes.text()?;
            let _light_water_language_and_modes = bytes.take(13)?;
            data_version = Some(bytes.int()?);
        }
        Self::new(version, name, has_melee_flag, data_set, data_version)
    }
}

fn skip_texts(bytes: &mut Bytes, count: usize) -> Result<(), String> {
    (0..count).try_for_each(|_| bytes.text().map(drop))
}
