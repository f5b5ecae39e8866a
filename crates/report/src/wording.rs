//! How numbers, estimates and lists are written.

use serde::Serialize;
use warmath::lab::Estimate;

/// How a number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// With all its digits.
    Given,
    /// To three or four digits.
    Rounded,
    Percent,
    /// A rise or fall, with its sign.
    Change,
    /// A rise or fall of a rate, in percentage points.
    Points,
}

impl Style {
    pub(crate) fn of(is_rate: bool) -> Self {
        if is_rate { Self::Percent } else { Self::Rounded }
    }

    pub fn write(self, number: f64) -> String {
        // Adding zero turns -0 into 0.
        let number = number + 0.0;
        match self {
            // Single-precision figures would otherwise read 1.350000023841858.
            Self::Given if f64::from(number as f32) == number && number.fract() != 0.0 => {
                (number as f32).to_string()
            }
            Self::Given => number.to_string(),
            Self::Rounded if number.fract() == 0.0 => number.to_string(),
            Self::Rounded => format!("{number:.*}", decimals(number, 4).min(3)),
            Self::Change => signed(Self::Rounded.write(number)),
            Self::Points => signed(Self::Percent.write(number).replace('%', "")),
            Self::Percent if 0.0 < number && number < 5e-7 => "< 0.0001%".into(),
            Self::Percent => format!("{:.*}%", percent_decimals(number), number * 100.0),
        }
    }

    /// An estimate's mean alone, without the digits that its error makes meaningless.
    pub(crate) fn write_mean(self, estimate: &Estimate) -> String {
        let (mean, error) = (estimate.mean, estimate.error());
        match self {
            // A whole percent must not make a rare thing read as never, nor a likely one as always.
            Self::Percent if error >= 0.01 && mean >= 0.01 && !(0.99..1.0).contains(&mean) => {
                format!("{:.0}%", mean * 100.0)
            }
            Self::Rounded if error > 0.0 => format!("{mean:.*}", decimals(error, 1).min(3)),
            _ => self.write(mean),
        }
    }

    /// As in `61.2% ± 0.5`, with as many digits as the error justifies. A lopsided interval is given by its ends.
    pub fn write_estimate(self, estimate: &Estimate) -> String {
        let (mean, error, [low, high]) = (estimate.mean + 0.0, estimate.error(), estimate.interval);
        let is_lopsided = (mean - low).min(high - mean) < error * 2.0 / 3.0;
        let write = |scale: f64, sign: &str, digits: usize| {
            let [mean, error, low, high] = [mean, error, low, high].map(|it| it * scale + 0.0);
            match is_lopsided {
                true => format!("{mean:.digits$}{sign} ({low:.digits$} to {high:.digits$})"),
                false => format!("{mean:.digits$}{sign} ± {error:.digits$}"),
            }
        };
        match self {
            _ if error == 0.0 => self.write(mean),
            Self::Change => signed(Self::Rounded.write_estimate(estimate)),
            Self::Points => signed(write(100.0, "", decimals(error * 100.0, 1).clamp(1, 4))),
            Self::Percent => {
                let digits = decimals(error * 100.0, 1).clamp(1, 4);
                match estimate.interval {
                    [0.0, high] if mean == 0.0 => format!("0% (≤ {:.digits$})", high * 100.0),
                    [low, 1.0] if mean == 1.0 => format!("100% (≥ {:.digits$})", low * 100.0),
                    _ => write(100.0, "%", digits.max(percent_decimals(mean))),
                }
            }
            _ => match decimals(error, 1).min(6) {
                digits if mean == low => format!("{} (≤ {high:.digits$})", self.write(mean)),
                digits if mean == high => format!("{} (≥ {low:.digits$})", self.write(mean)),
                digits => write(1.0, "", digits),
            },
        }
    }
}

fn signed(number: String) -> String {
    if number.starts_with('-') || number == "0" { number } else { format!("+{number}") }
}

/// The decimals that give `number` this many `significant` digits.
fn decimals(number: f64, significant: i32) -> usize {
    (f64::from(significant - 1) - number.abs().log10().floor()).clamp(0.0, 12.0) as usize
}

/// Enough that a rare thing does not read as never, nor a likely one as always.
fn percent_decimals(rate: f64) -> usize {
    match rate.abs().min((1.0 - rate).abs()) {
        0.0 => 0,
        gap => decimals(gap * 100.0, 1).clamp(1, 4),
    }
}

/// As in `a, b, c and 2 more`.
pub(crate) fn listed(items: impl IntoIterator<Item: AsRef<str>>, most: usize) -> String {
    let items: Vec<_> = items.into_iter().collect();
    let shown: Vec<_> = items.iter().take(most).map(AsRef::as_ref).collect();
    let rest = (items.len() > most).then(|| format!(" and {} more", items.len() - most));
    shown.join(", ") + &rest.unwrap_or_default()
}

/// As in `a, b and c`, or `a, b, c and 2 more`.
pub(crate) fn in_a_sentence(items: &[impl AsRef<str>]) -> String {
    match items {
        [first @ .., last] if (2..=4).contains(&items.len()) => {
            format!("{} and {}", listed(first, 3), last.as_ref())
        }
        _ => listed(items, 3),
    }
}

/// As in `40,960 battles` or `1 battle`.
pub(crate) fn counted(count: impl TryInto<u64>, thing: &str) -> String {
    let digits = count.try_into().unwrap_or(u64::MAX).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!(
        "{} {thing}{}",
        groups.collect::<Vec<_>>().join(","),
        if digits == "1" { "" } else { "s" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_as_a_sentence() {
        assert_eq!(
            [1, 2, 4, 5].map(|count| in_a_sentence(&["a", "b", "c", "d", "e"][..count])),
            ["a", "a and b", "a, b, c and d", "a, b, c and 2 more"]
        );
    }

    #[test]
    fn numbers_keep_the_digits_that_matter() {
        assert_eq!(Style::Given.write(1.35f32.into()), "1.35");
        assert_eq!(
            [0.943396, 11.7924, 4321.9].map(|it| Style::Rounded.write(it)),
            ["0.943", "11.79", "4322"]
        );
        assert_eq!(
            [0.0, 1e-9, 0.99997, 0.612].map(|it| Style::Percent.write(it)),
            ["0%", "< 0.0001%", "99.997%", "61.2%"]
        );
        let estimate = Estimate { mean: 58.1234, interval: [58.1, 58.15] };
        assert_eq!(Style::Rounded.write_estimate(&estimate), "58.12 ± 0.03");
        let at_an_end = [(0.0, [0.0, 0.4]), (5.0, [4.6, 5.0])]
            .map(|(mean, interval)| Estimate { mean, interval });
        assert_eq!(
            at_an_end.map(|it| Style::Rounded.write_estimate(&it)),
            ["0 (≤ 0.4)", "5 (≥ 4.6)"]
        );
        let mean = |style: Style, mean, error: f64| {
            style.write_mean(&Estimate { mean, interval: [mean - error, mean + error] })
        };
        assert_eq!(mean(Style::Rounded, 1.2934, 0.05), "1.29");
        assert_eq!(
            [(2.918, 0.4), (0.612, 0.005), (0.997, 0.02)].map(|it| mean(
                Style::Percent,
                it.0,
                it.1
            )),
            ["292%", "61.2%", "99.7%"]
        );
        let rare = |mean, interval| Style::Percent.write_estimate(&Estimate { mean, interval });
        assert_eq!(rare(0.003, [0.0001, 0.138]), "0.3% (0.0 to 13.8)");
        assert_eq!(rare(0.0003, [0.00002, 0.004]), "0.03% (0.00 to 0.40)");
        assert_eq!(
            [1, 40_960].map(|count| counted(count, "battle")),
            ["1 battle", "40,960 battles"]
        );
    }
}
