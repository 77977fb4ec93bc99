//! From a panel's expression to what is asked: its step, and the variables that follow from that.

use lookout_dashboard::{
    Binding, Expression, Filled, LabelFilter, Scope, Source, SourceKind, Unbound, references,
};
use lookout_data::{Duration, Edge, Millis, Window};

use super::{
    call::ApiCall,
    step::{accepted_step, nearest_step},
};

/// MetricsQL's functions that look along the whole range, and PromQL's `start()`, `end()` and `range()`.
const WHOLE_RANGE_PREFIXES: [&str; 5] = ["range_", "running_", "topk_", "bottomk_", "outliers"];
const WHOLE_RANGE_FUNCTIONS: [&str; 13] = [
    "start",
    "end",
    "range",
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

const RANGE_VARIABLES: [&str; 3] = ["__range", "__range_s", "__range_ms"];
/// A scope's present may be ahead of the true one by this much.
const SCOPE_LEAD: Millis = 60_000;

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

/// Only the part that has passed counts as the range's length, since a query looks back from now.
fn range_variables(scope: &Scope) -> impl Iterator<Item = Binding> + use<> {
    let (from, to) = scope.window.at(scope.now);
    let lengths = RANGE_VARIABLES.into_iter().zip(range_values(to.min(scope.now) - from));
    let ends = [("__from", from.to_string()), ("__to", to.to_string())];
    lengths.chain(ends).map(|(name, value)| Binding::constant(name, &value))
}

/// In the order of [`RANGE_VARIABLES`]. Prometheus refuses a length of zero.
fn range_values(length: Millis) -> [String; 3] {
    let seconds = ((length + 500) / 1_000).max(1);
    [format!("{seconds}s"), seconds.to_string(), length.max(1).to_string()]
}

fn placeholder(name: &str) -> String {
    format!("${{{name}}}")
}

/// For a reader, who never wrote a placeholder.
pub(super) fn as_written(expr: &str) -> String {
    let plain = |expr: String, name| expr.replace(&placeholder(name), &format!("${name}"));
    RANGE_VARIABLES.into_iter().fold(expr.into(), plain)
}

/// Fills in the length of a range that is still growing, which only the request can know.
pub(super) fn with_elapsed(expr: &str, length: Millis) -> String {
    let values = RANGE_VARIABLES.into_iter().zip(range_values(length));
    values.fold(expr.into(), |expr, (name, value)| expr.replace(&placeholder(name), &value))
}

/// The call to make, and warnings about the expression.
pub fn call_for(
    expression: &Expression,
    source: &Source,
    scope: &Scope,
) -> Result<(ApiCall, Vec<String>), Unbound> {
    let length = scope.window.length(scope.now);
    let own_minimum = minimum(expression.min_step.as_deref(), scope)?;
    let shortest = own_minimum.or(minimum(expression.panel_min_step.as_deref(), scope)?);
    let usual =
        nearest_step(length, expression.max_points).max(shortest.unwrap_or(source.scrape_interval));
    let step = own_minimum.filter(|_| expression.has_fixed_step).unwrap_or(usual);
    let scrape = own_minimum.unwrap_or(source.scrape_interval);
    // The factor thins out the points, and leaves the window of each as it is.
    let rate_interval = rate_interval(accepted_step(length, step), scrape);
    let step = accepted_step(length, step * Millis::from(expression.step_factor));
    let written = expression.min_step.as_deref().unwrap_or_default();
    let follows_rate = references(written).any(|used| used.name == "__rate_interval");
    let step = if follows_rate { rate_interval } else { step };
    let Window { from, to } = scope.window;
    let is_over = |edge: Edge| edge.at(scope.now) <= scope.now - SCOPE_LEAD;
    let has_fixed_length = matches!((from, to), (Edge::Ago(_), Edge::Ago(_)))
        || (matches!((from, to), (Edge::At(_), Edge::At(_)))
            && (is_over(to) || scope.is_paused && to.is_past(scope.now)));
    let growing = RANGE_VARIABLES.iter().filter(|_| !has_fixed_length);
    let growing = growing.map(|name| Binding::constant(name, &placeholder(name)));
    let scope =
        scope.with(intervals(step, rate_interval).chain(range_variables(scope)).chain(growing));
    // Loki's name for the time that one value is about.
    let automatic = match expression.is_instant {
        true => scope.text("$__range"),
        false => Duration(step).to_string(),
    };
    let is_loki = source.kind == SourceKind::Loki;
    let scope = scope.with(is_loki.then(|| Binding::constant("__auto", &automatic)));
    let uses_range = references(&expression.expr).any(|used| used.name.starts_with("__range"));
    let fill = if is_loki { Scope::logql } else { Scope::promql };
    let Filled { expr, mut warnings } = fill(&scope, expression.expr.trim())?;
    let filters = scope.filters.iter().filter(|(id, _)| *id == source.id);
    let apply = if is_loki { LabelFilter::apply_to_logql } else { LabelFilter::apply_to_promql };
    let expr = apply(&Vec::from_iter(filters.map(|(_, filter)| filter)), &expr);
    let call = if source.kind.asks_for_lines(&expr) {
        ApiCall::Lines { expr, window: scope.window, limit: expression.max_lines }
    } else if expression.is_instant {
        let may_be_future = !matches!(from, Edge::Ago(0..)) && !is_over(from);
        let is_growing = !has_fixed_length && expr.contains("${__range");
        ApiCall::Instant { expr, at: to, since: (may_be_future || is_growing).then_some(from) }
    } else {
        if let Some(wanted) = own_minimum.filter(|it| {
            expression.has_fixed_step && step > *it * Millis::from(expression.step_factor)
        }) {
            let (step, wanted) = (Duration(step), Duration(wanted));
            warnings.push(format!("The step is {step} and not {wanted}, so a total may differ."));
        }
        ApiCall::Range {
            whole: uses_range || looks_along_the_range(&expr) || looks_ahead(&expr),
            expr,
            window: scope.window,
            step,
        }
    };
    Ok((call, warnings))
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

pub fn looks_along_the_range(expr: &str) -> bool {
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
    expr.to_ascii_lowercase().split("offset").skip(1).any(|after| {
        after.trim_start_matches(|c: char| c == '(' || c.is_whitespace()).starts_with('-')
    })
}
