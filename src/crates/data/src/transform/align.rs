//! Lines up the polls of several endpoints, before any step works on them.

use crate::frame::{Column, Frame, RowKind, shared_times};

/// Gives all polled frames the same times, since no two endpoints answer in the same millisecond.
/// Each holds its value until its next poll. While one was not polled, none has a value.
pub fn align_polls(frames: &mut [Frame]) {
    let is_polled =
        |frame: &Frame| matches!(frame.row_kind, RowKind::Poll { .. }) && frame.rows() > 0;
    let polled: Vec<&Frame> = frames.iter().filter(|frame| is_polled(frame)).collect();
    let start =
        polled.iter().filter_map(|frame| frame.times().first().copied()).fold(f64::MIN, f64::max);
    let times: Vec<f64> =
        shared_times(&polled).iter().copied().filter(|time| *time >= start).collect();
    let row_at = |frame: &Frame, time: f64| {
        frame.times().partition_point(|at| *at <= time).saturating_sub(1)
    };
    let is_gap = |time: &f64| {
        polled.iter().any(|frame| {
            let at = frame.times().get(row_at(frame, *time));
            matches!(&frame.row_kind, RowKind::Poll { gaps, .. } if at.is_some_and(|at| gaps.contains(at)))
        })
    };
    if polled.iter().all(|frame| frame.times() == times) {
        return;
    }
    let are_gaps: Vec<bool> = times.iter().map(is_gap).collect();
    let clock = Column::of_times(times.as_slice().into());
    for frame in frames.iter_mut().filter(|frame| is_polled(frame)) {
        let rows = times.iter().zip(&are_gaps);
        let rows: Vec<usize> = rows
            .map(|(time, is_gap)| if *is_gap { usize::MAX } else { row_at(frame, *time) })
            .collect();
        frame.pick_rows(&rows);
        frame.columns[0] = frame.columns[0].with_floats(clock.samples());
    }
}
