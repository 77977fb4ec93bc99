use leader_proto::Query;
use proptest::prelude::*;

use super::*;
use crate::{
    output::Output,
    prometheus::{frame::series, matrix::WHOLE_EVERY, reply::Reply},
};

const STEP: i64 = 15;

/// What a server has for a series at a second.
type History<'a> = &'a dyn Fn(i64, i64) -> Option<String>;

fn steady(series: i64, time: i64) -> Option<String> {
    Some((series + time % 1_000).to_string())
}

/// The piece that one poll brings, and how many seconds it asked for.
fn poll(occasion: Occasion, history: History) -> (Data, i64) {
    let (request, expected) = prepare(&chart("x", Window::last(HOUR)), occasion);
    let (start, end) = (seconds(&request, "start"), seconds(&request, "end"));
    let result = (0..3).rev().filter_map(|series| {
        let times = (start..=end).step_by(STEP as usize);
        let values: Vec<_> =
            times.filter_map(|time| Some((time, history(series, time)?))).collect();
        (!values.is_empty()).then(|| json!({"metric": {"n": series.to_string()}, "values": values}))
    });
    (decode(Response::ok(success("matrix", result.collect())), expected).unwrap(), end - start)
}

fn after(held: &Data, wall: Millis) -> Occasion<'_> {
    Occasion { held: Some(held), ..at(wall) }
}

fn lines(data: &Data) -> Vec<String> {
    data.matrix().unwrap().lines().collect()
}

/// As a tab merges a piece that it is sent.
trait Merge {
    fn merge(&self, older: &Data) -> Data;
    fn is_whole(&self) -> bool;
}

impl Merge for Data {
    fn merge(&self, older: &Data) -> Data {
        let merged =
            PrometheusQuery::merge(self.downcast_ref().unwrap(), older.downcast_ref().unwrap());
        Data::new::<PrometheusQuery>(merged.unwrap())
    }

    fn is_whole(&self) -> bool {
        PrometheusQuery::is_whole(self.downcast_ref().unwrap())
    }
}

#[test]
fn a_refresh_asks_for_the_overlap_and_a_little_more() {
    let (whole, length) = poll(at(NOW), &steady);
    assert_eq!(length, 3_600);
    assert_eq!(poll(after(&whole, NOW + 15_000), &steady).1, 360);
    assert_eq!(poll(after(&whole, NOW + 25_000), &steady).1, 960, "every fifth reaches further");
    assert_eq!(poll(after(&whole, NOW + 5 * MINUTE), &steady).1, 1_920);
}

/// Whether five polls bring all that the server has by then.
fn catches_up(before: History, now: History) -> bool {
    let polls = (1..=5).map(|count| NOW + count * 5_000);
    let held = polls
        .fold(poll(at(NOW), before).0, |held, wall| poll(after(&held, wall), now).0.merge(&held));
    lines(&held) == lines(&poll(at(NOW + 25_000), now).0)
}

#[test]
fn late_samples_show_within_five_polls() {
    let is_recent = |time, minutes: i64| time > NOW / 1_000 - minutes * 60;
    // As in a sum, nothing shows that a part is missing.
    assert!(catches_up(
        &|series, time| steady(series + i64::from(is_recent(time, 14)), time),
        &steady
    ));
    assert!(catches_up(
        &|series, time| steady(series, time).filter(|_| !is_recent(time, 40)),
        &steady
    ));
}

#[test]
fn a_quick_poll_looks_for_late_samples_often_only_where_some_are_missing() {
    let lengths = |history: History| -> Vec<i64> {
        let mut held = poll(at(NOW), history).0;
        let polls = (1..=14).map(|second| {
            let occasion = Occasion { interval: 1_000, ..after(&held, NOW + second * 1_000) };
            let (tail, length) = poll(occasion, history);
            held = tail.merge(&held);
            length
        });
        polls.filter(|length| *length > 360).collect()
    };
    assert_eq!(lengths(&steady), [0; 0]);
    let late = |series, time| steady(series, time).filter(|_| time < NOW / 1_000 - 7 * 60);
    assert!(lengths(&late).len() >= 2);
}

#[test]
fn a_partial_result_is_not_continued_and_an_info_outlasts_a_tail() {
    let with = |key: &str| {
        let body = json!({"status": "success", key: ["Said"], "data": {"result": []}}).to_string();
        decode(Response::ok(body), prepare(&chart("x", Window::last(HOUR)), at(NOW)).1).unwrap()
    };
    assert_eq!(poll(after(&with("warnings"), NOW + 5_000), &steady).1, 3_600);
    let (tail, length) = poll(after(&with("infos"), NOW + 5_000), &steady);
    let notes = series(&tail.merge(&with("infos"))).notes;
    assert_eq!((length, notes), (360, vec!["Said".into()]));
}

#[test]
fn a_tails_request_does_not_depend_on_when_its_browser_last_polled() {
    let request = |first| {
        let held = poll(at(first), &steady).0;
        prepare(&chart("x", Window::last(HOUR)), after(&held, NOW)).0.url
    };
    assert_eq!(request(NOW - 5_000), request(NOW - 55_000));
}

#[test]
fn all_is_fetched_again_by_hand_now_and_then_and_when_the_clock_goes_back() {
    let whole = poll(at(NOW), &steady).0;
    let length = |occasion| poll(occasion, &steady).1;
    assert_eq!(length(Occasion { is_forced: true, ..after(&whole, NOW + 15_000) }), 3_600);
    assert_eq!(length(after(&whole, NOW + WHOLE_EVERY)), 3_600);
    assert_eq!(length(after(&whole, NOW - MINUTE)), 3_600);
}

#[test]
fn a_tail_does_not_join_what_it_does_not_continue() {
    let first = poll(at(NOW), &steady).0;
    let later = poll(after(&first, NOW + 10 * MINUTE), &steady).0.merge(&first);
    let tail = poll(after(&later, NOW + 10 * MINUTE + 15_000), &steady).0;
    assert!(tail.merge(&later).is_whole());
    assert!(!tail.merge(&first).is_whole(), "a tail was missed");

    let backfilled = poll(at(NOW + 10 * MINUTE), &steady).0;
    let tail = poll(after(&backfilled, NOW + 10 * MINUTE + 15_000), &steady).0;
    assert!(!tail.merge(&later).is_whole(), "a whole fetch was missed");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..lookout_testing::seeded() })]

    /// Samples come late, change, and vanish within the overlap; series start and end.
    #[test]
    fn joined_tails_equal_a_whole_fetch(
        pauses in prop::collection::vec(prop_oneof![4 => 0..90_000_i64, 1 => 0..20 * MINUTE], 1..10),
        lives in prop::array::uniform3((-4_000..1_000_i64, 0..5_000_i64)),
        salt in 1..1_000_i64,
    ) {
        let (mut wall, mut held) = (NOW, None::<Data>);
        for pause in pauses {
            wall += pause;
            let history = |series: i64, time: i64| {
                let (born, life) = lives[series as usize];
                let is_settled = time * 1_000 <= wall - source().overlap;
                let dice = (time / STEP * salt + series + if is_settled { 0 } else { wall }) % 23;
                let value = match dice {
                    0..3 => None,
                    3 => Some("NaN".into()),
                    4 => Some("+Inf".into()),
                    _ => Some((dice as f64 / 7.0).to_string()),
                };
                value.filter(|_| (born..born + life).contains(&(time - NOW / 1_000)))
            };
            let piece = poll(Occasion { held: held.as_ref(), ..at(wall) }, &history).0;
            let sent = serde_json::to_string(piece.downcast_ref::<Reply>().unwrap()).unwrap();
            let sent = Data::new::<PrometheusQuery>(serde_json::from_str(&sent).unwrap());
            let joined = held.map_or(piece, |held| sent.merge(&held));
            prop_assert!(joined.is_whole());
            prop_assert_eq!(lines(&joined), lines(&poll(at(wall), &history).0));
            held = Some(joined);
        }
    }
}
