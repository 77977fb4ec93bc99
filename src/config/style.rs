//! Checks styles and overrides.

use super::{Problem, file};
use crate::model::{Mapping, Matcher, Override, Pattern, Style, Test, Threshold, Unit, sort_by};

const MAX_DECIMALS: u8 = 12;

pub(super) fn pattern(written: Option<&str>, place: String) -> Result<Option<Pattern>, Problem> {
    let pattern = written.map(|text| Pattern::try_from(text.to_owned()));
    pattern.transpose().map_err(|cause| Problem::error(place, cause))
}

pub(super) fn build_override(written: file::Override, place: &str) -> Result<Override, Problem> {
    let tests = [
        Some(written.name.0).filter(|names| !names.is_empty()).map(Test::Names),
        pattern(written.regex.as_deref(), format!("{place}.regex"))?.map(Test::Pattern),
        written.query.map(Test::Query),
        written.kind.map(Test::Kind),
        written.when.map(|when| Test::Value(when.reduce, when.is, when.value)),
    ];
    let tests: Vec<Test> = tests.into_iter().flatten().collect();
    if tests.is_empty() {
        return Err(Problem::error(place, "an override needs a name, regex, query, type or when"));
    }
    let mut style = build(written.style, place)?;
    (style.title, style.hidden) = (written.title.or(style.title), written.hidden);
    Ok(Override { tests, is_inverted: written.invert, unset: written.unset, style })
}

pub(super) fn build(written: file::Style, place: &str) -> Result<Style, Problem> {
    if written.decimals > Some(MAX_DECIMALS) {
        return Err(Problem::error(
            format!("{place}.decimals"),
            format!("the limit is {MAX_DECIMALS} decimals"),
        ));
    }
    if written.min.zip(written.max).is_some_and(|(min, max)| min >= max) {
        return Err(Problem::error(format!("{place}.max"), "max must be greater than min"));
    }
    let mut mappings = Vec::new();
    for (index, written) in written.mappings.into_iter().enumerate() {
        mappings.push(mapping(written, format!("{place}.mappings[{index}]"))?);
    }
    Ok(Style {
        title: written.display_name,
        hidden: None,
        unit: written.unit.as_deref().map(Unit::named),
        decimals: written.decimals,
        min: written.min,
        max: written.max,
        bounds: written.bounds,
        soft_min: written.soft_min,
        soft_max: written.soft_max,
        no_value: written.no_value,
        color: written.color,
        color_by: written.color_by,
        gradient: written.gradient.map(Into::into),
        thresholds: written.thresholds.map(|steps| thresholds(steps).into()),
        relative_thresholds: written.relative_thresholds,
        threshold_lines: written.threshold_lines,
        paint: written.paint,
        link: written.link,
        footer: written.footer,
        draw: written.draw,
        fill: written.fill.map(|percent| percent.min(100)),
        line_width: written.line_width,
        dashed: written.dashed,
        points: written.points,
        connect_gaps: written.connect_gaps,
        stack: written.stack,
        stack_group: written.stack_group,
        negative: written.negative,
        constant: written.constant,
        axis: written.axis,
        axis_label: written.axis_label,
        log: written.log,
        in_chart: written.in_chart,
        in_legend: written.in_legend,
        mappings,
    })
}

fn thresholds(written: Vec<file::Threshold>) -> Vec<Threshold> {
    let step = |file::Threshold { value, color }| Threshold {
        from: value.unwrap_or(f64::NEG_INFINITY),
        color,
    };
    let mut steps: Vec<_> = written.into_iter().map(step).collect();
    sort_by(&mut steps, |a, b| a.from.total_cmp(&b.from));
    steps
}

fn mapping(written: file::Mapping, place: String) -> Result<Mapping, Problem> {
    let file::Mapping { value, from, to, regex, text, color } = written;
    let matcher = match (value, from.or(to), pattern(regex.as_deref(), format!("{place}.regex"))?) {
        (Some(value), None, None) => Matcher::Equals(value),
        (None, Some(_), None) => {
            Matcher::Between(from.unwrap_or(f64::NEG_INFINITY), to.unwrap_or(f64::INFINITY))
        }
        (None, None, Some(pattern)) => Matcher::Pattern(pattern),
        _ => {
            return Err(Problem::error(
                place,
                "a mapping needs either a value, a range with from or to, or a regex",
            ));
        }
    };
    Ok(Mapping { matcher, text, color })
}
