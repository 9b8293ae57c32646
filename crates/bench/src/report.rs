//! Timing, and the table's rows.

use std::hint::black_box;
use std::time::Instant;

/// What a ratio of the peer's figure to ours must reach.
#[derive(Clone, Copy)]
pub struct Times(pub f64);

pub fn header() {
    println!("| Work | Phasescope | Beside | Result | Target | Met |\n|---|--:|---|--:|--:|---|");
}

pub fn row(work: &str, ours: &str, beside: &str, result: &str, target: &str, met: bool) {
    println!(
        "| {work} | {ours} | {beside} | {result} | {target} | {} |",
        if met { "yes" } else { "**no**" }
    );
}

pub fn race(work: &str, ours: f64, (peer, theirs): (&str, f64), Times(target): Times) {
    let (beside, ratio) = (format!("{peer} {}", time(theirs)), theirs / ours);
    row(
        work,
        &time(ours),
        &beside,
        &format!("{ratio:.1}× faster"),
        &format!("{target}×"),
        ratio >= target,
    );
}

/// A figure that may be `most` times its baseline.
pub fn within(
    work: &str,
    ours: f64,
    (name, baseline): (&str, f64),
    most: f64,
    unit: fn(f64) -> String,
) {
    row(
        work,
        &unit(ours),
        &format!("{name} {}", unit(baseline)),
        &format!("{:.2}×", ours / baseline),
        &format!("at most {most}×"),
        ours <= most * baseline,
    );
}

pub fn smaller(work: &str, ours: f64, (peer, theirs): (&str, f64)) {
    let (beside, share) = (
        format!("{peer} {}", size(theirs)),
        format!("{:.0}%", 100.0 * ours / theirs),
    );
    row(
        work,
        &size(ours),
        &beside,
        &share,
        "under 100%",
        ours < theirs,
    );
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..0.001 => format!("{:.1} µs", seconds * 1e6),
        0.001..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

pub fn size(bytes: f64) -> String {
    match bytes {
        ..1e7 => format!("{:.2} MB", bytes / 1e6),
        _ => format!("{:.0} MB", bytes / 1e6),
    }
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
