//! Ranges as people type them.

/// Hyphens, dashes and minus signs, which editors and games put in each other's place.
pub const DASHES: [char; 10] = [
    '-', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}', '\u{2015}', '\u{2212}',
    '\u{fe63}', '\u{ff0d}',
];

/// The ends of `12-13`, `12 – 13`, `12..13`, `12~13` or `12 to 13`.
pub fn ends(text: &str) -> Option<(u32, u32)> {
    let marked = ["..", "to", "~"].into_iter().find_map(|mark| text.split_once(mark));
    let (low, high) = marked.or(text.split_once(DASHES))?;
    Some((low.trim().parse().ok()?, high.trim().parse().ok()?))
}
