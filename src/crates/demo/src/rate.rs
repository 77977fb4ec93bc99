//! A request rate that is steady enough to read.
//!
//! Counting the requests in a window flickers, because a poll that is a millisecond late falls on
//! the other side of the edge. Here a request fades in for a second and later fades out for a
//! second, so that as one poll loses weight another gains just as much.

use std::{collections::VecDeque, time::Instant};

const FADE_SECONDS: f64 = 1.0;
/// From the start of fading in to the start of fading out, which is also the area under the weight.
const WINDOW_SECONDS: f64 = 2.0;

#[derive(Default)]
pub struct RequestRate {
    arrivals: VecDeque<Instant>,
}

impl RequestRate {
    pub fn record(&mut self, now: Instant) {
        self.arrivals.retain(|&arrival| age(arrival, now) < WINDOW_SECONDS + FADE_SECONDS);
        self.arrivals.push_back(now);
    }

    pub fn per_second(&self, now: Instant) -> f64 {
        let faded = |seconds: f64| (seconds / FADE_SECONDS).clamp(0.0, 1.0);
        let weight = |age| faded(age) - faded(age - WINDOW_SECONDS);
        self.arrivals.iter().map(|&arrival| weight(age(arrival, now))).sum::<f64>() / WINDOW_SECONDS
    }
}

fn age(arrival: Instant, now: Instant) -> f64 {
    now.duration_since(arrival).as_secs_f64()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// The rate at each request, when in each second that many polls arrive, up to 20 ms late.
    fn readings(polls_by_second: &[u64]) -> Vec<Vec<f64>> {
        let (start, mut random) = (Instant::now(), fastrand::Rng::with_seed(1));
        let mut rate = RequestRate::default();
        let mut readings = Vec::new();
        for (second, &polls) in (0..).zip(polls_by_second) {
            let mut delays: Vec<_> = (0..polls).map(|_| random.u64(0..20)).collect();
            delays.sort();
            let read = |delay| {
                let now = start + Duration::from_millis(second * 1000 + delay);
                rate.record(now);
                rate.per_second(now)
            };
            readings.push(delays.into_iter().map(read).collect());
        }
        readings
    }

    fn assert_reads(readings: &[Vec<f64>], expected: f64) {
        for reading in readings.concat() {
            assert!((reading / expected - 1.0).abs() < 0.01, "read {reading}, not {expected}");
        }
    }

    #[test]
    fn steady_polls_read_as_their_number() {
        assert_reads(&readings(&[3; 60])[3..], 3.0);
    }

    #[test]
    fn a_second_poller_shows_in_full_within_three_seconds() {
        assert_reads(&readings(&[3, 3, 3, 3, 6, 6, 6, 6, 6])[7..], 6.0);
    }

    #[test]
    fn old_requests_are_forgotten() {
        let (start, mut rate) = (Instant::now(), RequestRate::default());
        let later = start + Duration::from_secs(3);
        rate.record(start);
        assert_eq!(rate.per_second(later), 0.0);
        rate.record(later);
        assert_eq!(rate.arrivals, [later]);
    }
}
