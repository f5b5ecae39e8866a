use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An exact distribution over finitely many values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Distribution {
    pub min: f64,
    pub mean: f64,
    pub max: f64,
    /// `[value, probability]`, by rising value.
    pub chances: Vec<(f64, f64)>,
}

/// Collects `(value, weight)` pairs. Equal values merge, and the weights are scaled to sum to 1.
impl FromIterator<(f64, f64)> for Distribution {
    fn from_iter<I: IntoIterator<Item = (f64, f64)>>(weighted: I) -> Self {
        let mut weighted: Vec<_> =
            weighted.into_iter().filter(|&(_, weight)| weight > 0.0).collect();
        weighted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total: f64 = weighted.iter().map(|&(_, weight)| weight).sum();
        let chances: Vec<_> = weighted
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|&(_, weight)| weight).sum::<f64>() / total))
            .collect();
        let (Some(&(min, _)), Some(&(max, _))) = (chances.first(), chances.last()) else {
            return Self::default();
        };
        let mean = chances.iter().map(|(value, chance)| value * chance).sum();
        Self { min, mean, max, chances }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_merge_and_weights_are_scaled() {
        let damage: Distribution =
            [(3.0, 1.0), (1.0, 2.0), (3.0, 1.0), (9.0, 0.0)].into_iter().collect();
        assert_eq!(
            damage,
            Distribution { min: 1.0, mean: 2.0, max: 3.0, chances: vec![(1.0, 0.5), (3.0, 0.5)] }
        );
    }
}
