//! From a panel's expression to what is asked: its step, and the variables that follow from that.

use super::{Ask, accepted_step, nearest_step};
use crate::model::{
    Binding, Duration, Expression, Filled, Millis, Scope, Source, Unbound, references,
};

/// MetricsQL's functions that look along the whole range, and the `start()` and `end()` of `@`.
const WHOLE_RANGE_PREFIXES: [&str; 5] = ["range_", "running_", "topk_", "bottomk_", "outliers"];
const WHOLE_RANGE_FUNCTIONS: [&str; 12] = [
    "start",
    "end",
    "now",
    "keep_last_value",
    "keep_next_value",
    "interpolate",
    "remove_resets",
    "smooth_exponential",
    "limitk",
    "limit_offset",
    "drop_empty_series",
    "ttf",
];

/// The built-in variables where no panel has a say: in titles, links and other variables.
pub fn built_in(scope: &Scope, scrape: Millis) -> Vec<Binding> {
    let step = nearest_step(scope.window.length(scope.now), Expression::DEFAULT_POINTS).max(scrape);
    intervals(step, rate_interval(step, scrape)).chain(range_variables(scope)).collect()
}

fn rate_interval(step: Millis, scrape: Millis) -> Millis {
    (step + scrape).max(4 * scrape)
}

fn intervals(step: Millis, rate_interval: Millis) -> impl Iterator<Item = Binding> {
    [("__interval", step), ("__rate_interval", rate_interval)].into_iter().flat_map(
        |(name, length)| {
            [
                Binding::constant(name, &Duration(length).to_string()),
                Binding::constant(&format!("{name}_ms"), &length.to_string()),
            ]
        },
    )
}

fn range_variables(scope: &Scope) -> [Binding; 5] {
    let (from, to) = scope.window.at(scope.now);
    let seconds = (to - from + 500) / 1_000;
    [
        Binding::constant("__range", &format!("{seconds}s")),
        Binding::constant("__range_s", &seconds.to_string()),
        Binding::constant("__range_ms", &(to - from).to_string()),
        Binding::constant("__from", &from.to_string()),
        Binding::constant("__to", &to.to_string()),
    ]
}

/// What to ask, and warnings about the expression.
pub fn ask(
    expression: &Expression,
    source: &Source,
    scope: &Scope,
) -> Result<(Ask, Vec<String>), Unbound> {
    let length = scope.window.length(scope.now);
    let own_minimum = minimum(expression.min_step.as_deref(), scope)?;
    let shortest = own_minimum.or(minimum(expression.panel_min_step.as_deref(), scope)?);
    let step =
        nearest_step(length, expression.max_points).max(shortest.unwrap_or(source.scrape_interval));
    let step = accepted_step(length, step * Millis::from(expression.step_factor));
    let scrape = own_minimum.unwrap_or(source.scrape_interval);
    let rate_interval = rate_interval(step, scrape);
    let written = expression.min_step.as_deref().unwrap_or_default();
    let is_paced_by_rate = references(written).any(|used| used.name == "__rate_interval");
    let step = if is_paced_by_rate { rate_interval } else { step };
    let scope = scope.with(intervals(step, rate_interval).chain(range_variables(scope)));
    let Filled { expr, warnings } = scope.promql(expression.expr.trim())?;
    let ask = if expression.is_instant {
        Ask::Instant { expr, at: scope.window.to }
    } else {
        let uses_range = references(&expression.expr).any(|used| used.name.starts_with("__range"));
        Ask::Range {
            whole: uses_range || looks_along_the_range(&expr) || looks_ahead(&expr),
            expr,
            window: scope.window,
            step,
        }
    };
    Ok((ask, warnings))
}

fn minimum(written: Option<&str>, scope: &Scope) -> Result<Option<Millis>, Unbound> {
    // The step is never shorter than itself.
    let Some(written) =
        written.filter(|text| references(text).all(|used| !used.name.starts_with("__")))
    else {
        return Ok(None);
    };
    let step = scope.setting(written)?.trim_start_matches('>').parse::<Duration>();
    step.map(|step| Some(step.0))
        .map_err(|cause| Unbound::Failed(format!("The minimum step {cause}.")))
}

fn looks_along_the_range(expr: &str) -> bool {
    let expr = expr.to_ascii_lowercase();
    let mut before_brackets = expr.rsplit('(').skip(1);
    before_brackets.any(|before| {
        let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
        let function = before.trim_end().rsplit(is_boundary).next().unwrap_or_default();
        WHOLE_RANGE_FUNCTIONS.contains(&function)
            || WHOLE_RANGE_PREFIXES.iter().any(|prefix| function.starts_with(prefix))
    })
}

/// With a negative offset, old points change as new samples arrive.
fn looks_ahead(expr: &str) -> bool {
    expr.to_ascii_lowercase()
        .split("offset")
        .skip(1)
        .any(|after| after.trim_start().starts_with('-'))
}
