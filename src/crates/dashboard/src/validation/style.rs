//! Checks styles and overrides.

use lookout_data::{
    Color, Hue, Mapping, Matcher, Override, Pattern, Style, Test, Threshold, Unit, sort_by,
};

use super::common::data_links;
use crate::{model::Content, problem::Problem, schema};

const MAX_DECIMALS: u8 = 12;

pub fn pattern(written: Option<&str>, place: String) -> Result<Option<Pattern>, Problem> {
    let pattern = written.map(|text| Pattern::try_from(text.to_owned()));
    pattern.transpose().map_err(|cause| Problem::error(place, cause))
}

pub fn build_override(written: schema::Override, place: &str) -> Result<Override, Problem> {
    let tests = [
        Some(written.name.0).filter(|names| !names.is_empty()).map(Test::Names),
        Some(written.shown_name.0).filter(|names| !names.is_empty()).map(Test::ShownNames),
        pattern(written.regex.as_deref(), format!("{place}.regex"))?.map(Test::Pattern),
        pattern(written.shown_regex.as_deref(), format!("{place}.shown_regex"))?
            .map(Test::ShownPattern),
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

/// The states of a health check have words and colours, and its latency a unit.
pub fn add_health_defaults(Content { style, overrides, .. }: &mut Content) {
    let states = [
        ("up", "Up", Hue::Green),
        ("down", "Down", Hue::Red),
        ("unreachable", "No answer", Hue::Orange),
    ];
    style.mappings.extend(states.map(|(state, text, hue)| Mapping {
        matcher: Matcher::Equals(state.into()),
        text: Some(text.into()),
        color: Some(Color::Themed(hue)),
    }));
    let latency = Style { unit: Some(Unit::named("ms")), ..Style::default() };
    let tests = vec![Test::Names(vec!["latency".into()])];
    let unset = Vec::new();
    overrides.extend(style.unit.is_none().then_some(Override {
        tests,
        is_inverted: false,
        unset,
        style: latency,
    }));
}

pub fn build(written: schema::Style, place: &str) -> Result<Style, Problem> {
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
        symlog: written.symlog,
        in_chart: written.in_chart,
        in_legend: written.in_legend,
        missing_as: written.missing_as,
        align: written.align,
        width: written.width,
        fade: written.fade,
        color_along: written.color_along,
        fill_to: written.fill_to,
        point_size: written.point_size,
        centered: written.centered,
        in_tooltip: written.in_tooltip,
        data_links: data_links(written.data_links),
        mappings,
    })
}

fn thresholds(written: Vec<schema::Threshold>) -> Vec<Threshold> {
    let step = |schema::Threshold { value, color }| Threshold {
        from: value.unwrap_or(f64::NEG_INFINITY),
        color,
    };
    let mut steps: Vec<_> = written.into_iter().map(step).collect();
    sort_by(&mut steps, |a, b| a.from.total_cmp(&b.from));
    steps
}

fn mapping(written: schema::Mapping, place: String) -> Result<Mapping, Problem> {
    let schema::Mapping { value, from, to, regex, only_text, text, color } = written;
    let matcher = match (value, from.or(to), pattern(regex.as_deref(), format!("{place}.regex"))?) {
        (Some(value), None, None) => Matcher::Equals((&value).into()),
        (None, Some(_), None) => {
            Matcher::Between(from.unwrap_or(f64::NEG_INFINITY), to.unwrap_or(f64::INFINITY))
        }
        (None, None, Some(pattern)) if only_text => Matcher::TextPattern(pattern),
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
