//! Counts samples in buckets: all at once for a histogram, or by time for a heatmap.

use lookout_dashboard::{Content, Format, Subject};
use lookout_data::{Buckets, Column, ColumnKind, Frame, Labels, PanelData, Reducer, Role, Value};

use crate::prometheus::{LOWER, nearest_step};

const USUAL_COLUMNS: u32 = 60;
const MAX_COLUMNS: f64 = 2_000.0;

/// Such as `10–20 ms`, with as many decimals as it takes to tell the edges apart.
fn names(content: &Content, edges: &[f64]) -> Vec<String> {
    let texts =
        content.style.unit.clone().unwrap_or_default().format_ticks(edges, content.style.decimals);
    let name = |pair: &[String]| {
        let unit = pair[1].trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
        let low = pair[0].strip_suffix(unit).filter(|_| unit != pair[1]).unwrap_or(&pair[0]);
        format!("{low}–{}", pair[1])
    };
    texts.windows(2).map(name).collect()
}

fn bucket_of(edges: &[f64], number: f64) -> Option<usize> {
    edges.partition_point(|edge| *edge <= number).checked_sub(1).filter(|at| at + 1 < edges.len())
}

fn edges_of(buckets: &Buckets, data: &mut PanelData) -> Result<Vec<f64>, String> {
    let numbers = || data.frames.iter().flat_map(|series| series.values().numbers());
    let edges = buckets.edges(numbers().collect())?;
    if let count @ 1.. = numbers().filter(|number| bucket_of(&edges, *number).is_none()).count() {
        data.notes.push(format!("{count} values lie in no bucket, and are left out."));
    }
    Ok(edges)
}

/// Whether the server has sent buckets, each as a series that is named by its upper bound.
fn are_counted(content: &Content, data: &PanelData) -> bool {
    let mut subjects = content.targets.iter().map(|target| &target.subject);
    subjects
        .any(|subject| matches!(subject, Subject::Expression(it) if it.format == Format::Heatmap))
        || data.frames.iter().any(|series| series.values().labels.get(LOWER).is_some())
}

/// Leaves one table, with a row for each bucket and a column for each series.
pub fn count(content: &Content, data: &mut PanelData) -> Result<(), String> {
    let counts =
        |name: &str, counts: Vec<f64>| Column::of_floats(name, ColumnKind::Number, counts.into());
    let (names, columns) = if are_counted(content, data) {
        let buckets = || data.frames.iter().map(Frame::values);
        let name = |it: &Column| {
            format!("≤ {}", content.style.show(&Value::from(it.name.as_str())).whole())
        };
        let totals = buckets().map(|bucket| Reducer::Sum.apply(bucket).sample());
        (buckets().map(name).collect(), vec![counts("Count", totals.collect())])
    } else {
        let buckets = content.buckets.clone().unwrap_or_default();
        let edges = edges_of(&buckets, data)?;
        let tally = |series: &[Frame]| {
            let mut tally = vec![0.0; edges.len().saturating_sub(1)];
            let numbers = series.iter().flat_map(|series| series.values().numbers());
            numbers.filter_map(|number| bucket_of(&edges, number)).for_each(|at| tally[at] += 1.0);
            tally
        };
        let own = |one: &[Frame]| one[0].values().with_floats(tally(one).into());
        let columns = match buckets.combine {
            true => vec![counts("Count", tally(&data.frames))],
            false => data.frames.chunks(1).map(own).collect(),
        };
        (names(content, &edges), columns)
    };
    let names: Vec<Value> = names.iter().map(|name: &String| name.as_str().into()).collect();
    let names = Column::new("Bucket", ColumnKind::Text, names).with_role(Role::Name);
    data.frames = vec![Vec::from_iter([names].into_iter().chain(columns)).into()];
    Ok(())
}

/// Leaves a series of counts for each bucket, with its upper edge as the label `le`.
pub fn count_over_time(
    content: &Content,
    buckets: &Buckets,
    data: &mut PanelData,
) -> Result<(), String> {
    if are_counted(content, data) {
        return Ok(());
    }
    let edges = edges_of(buckets, data)?;
    let times = || data.frames.iter().flat_map(|series| series.times()).copied();
    let (Some(from), Some(to)) = (times().reduce(f64::min), times().reduce(f64::max)) else {
        return Ok(());
    };
    // A column that is shorter than a step would be empty at random.
    let step = data.frames[0].times().windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min);
    let interval =
        buckets.interval.map_or(nearest_step((to - from) as i64, USUAL_COLUMNS), |it| it.0);
    let interval =
        (interval as f64).max(step.unwrap_or(1.0)).max((to - from) / MAX_COLUMNS).ceil().max(1.0);
    let column_of = |time: f64| ((time / interval).floor() - (from / interval).floor()) as usize;
    let mut counts = vec![vec![0.0; column_of(to) + 1]; edges.len().saturating_sub(1)];
    for series in &data.frames {
        for (time, sample) in series.times().iter().zip(&*series.values().samples()) {
            bucket_of(&edges, *sample)
                .into_iter()
                .for_each(|at| counts[at][column_of(*time)] += 1.0);
        }
    }
    let starts =
        (0..=column_of(to)).map(|column| ((from / interval).floor() + column as f64) * interval);
    let starts: std::rc::Rc<[f64]> = starts.collect();
    let lanes = names(content, &edges).into_iter().zip(counts).zip(edges.iter().skip(1));
    let lane = |((name, counts), upper): ((String, Vec<f64>), &f64)| {
        let mut values = Column::of_floats(&name, ColumnKind::Number, counts.into());
        values.labels = Labels::from_iter([("le".into(), upper.to_string())]);
        Frame::series(starts.clone(), values)
    };
    data.frames = lanes.map(lane).collect();
    Ok(())
}
