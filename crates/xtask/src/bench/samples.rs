//! One figure from many measurements.

/// The least of the samples that at least this share of them do not exceed.
pub fn percentile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((share * sorted.len() as f64).ceil() as usize).saturating_sub(1)]
}

pub fn median(samples: &[f64]) -> f64 {
    percentile(samples, 0.5)
}

#[test]
fn percentiles_are_samples() {
    let samples = Vec::from_iter((1..=40).rev().map(f64::from));
    assert_eq!([0.5, 0.95, 1.0].map(|share| percentile(&samples, share)), [20.0, 38.0, 40.0]);
    assert_eq!(median(&[3.0, 9.0, 1.0]), 3.0);
}
