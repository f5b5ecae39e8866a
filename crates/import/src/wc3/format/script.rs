//! The ids that a map's script mentions, in JASS or Lua.

use std::collections::BTreeSet;

/// Every four-character code in `script`: in quotes, as `'h00A'`, or as the number that optimisers leave in its
/// place, in hexadecimal after `$` or `0x`, or in decimal.
pub fn mentions(script: &[u8]) -> BTreeSet<String> {
    let quoted = script.windows(6).filter_map(|text| match *text {
        [open @ (b'\'' | b'"'), a, b, c, d, close] if open == close => Some([a, b, c, d]),
        _ => None,
    });
    let words = script.split(|byte| !byte.is_ascii_alphanumeric() && !b"$_".contains(byte));
    let numbers = words.filter(|word| (9..=10).contains(&word.len())).filter_map(|word| {
        let word = str::from_utf8(word).ok()?;
        let hexadecimal =
            ["$", "0x", "0X"].into_iter().find_map(|prefix| word.strip_prefix(prefix));
        hexadecimal.map_or_else(|| word.parse(), |digits| u32::from_str_radix(digits, 16)).ok()
    });
    let codes = quoted
        .chain(numbers.map(u32::to_be_bytes))
        .filter(|code| code.iter().all(u8::is_ascii_graphic));
    codes.collect::<BTreeSet<_>>().iter().map(|code| String::from_utf8_lossy(code).into()).collect()
}

/// Whether it calls for the melee game's starting units.
pub fn starts_as_melee(script: &[u8]) -> bool {
    const CALL: &[u8] = b"MeleeStartingUnits";
    script.windows(CALL.len()).any(|text| text == CALL)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_code_is_found_however_it_is_written() {
        let script =
            b"call F('h00A',$68304437,0x41303030,1751543663,0.5) x = FourCC(\"e007\") y = 'five5'";
        assert_eq!(Vec::from_iter(mentions(script)), ["A000", "e007", "h00A", "h0D7", "hfoo"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_code_is_found_among_any_bytes(before: Vec<u8>, code in "[A-Za-z0-9]{4}", after: Vec<u8>) {
            let number = u32::from_be_bytes(code.as_bytes().try_into().unwrap());
            for written in [format!("'{code}'"), format!("(${number:X})"), format!(" {number} ")] {
                prop_assert!(mentions(&[&before[..], written.as_bytes(), &after].concat()).contains(&code));
            }
        }
    }
}
