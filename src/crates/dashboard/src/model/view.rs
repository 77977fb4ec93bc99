//! How a dashboard is being looked at: its own settings, with the address's in their place.

use indexmap::IndexSet;
use lookout_data::{Duration, Millis, Offset, TimeRange, Window, percent_decode};

use super::{dashboard::Dashboard, refresh::Refresh, zone::Zone};
use crate::{params::Params, scope::Scope};

const DEFAULT_ROTATION: Millis = 60_000;
const DAY: Millis = 86_400_000;
const MAX_COMPARED: Millis = 366 * DAY;

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub range: TimeRange,
    pub window: Window,
    /// The range is the address's, and not the dashboard's own.
    pub is_range_picked: bool,
    pub refresh: Refresh,
    pub is_paused: bool,
    pub compared_days: Option<Millis>,
    /// What the address asks for in vain.
    pub faults: Vec<String>,
}

impl View {
    /// With a sentence for each zone that is passed over. `is_known` asks the browser of a name.
    pub fn zone(
        dashboard: &Dashboard,
        params: &Params,
        is_known: &dyn Fn(&str) -> bool,
    ) -> (Zone, Vec<String>) {
        let mut faults = Vec::new();
        let asked = params.get("timezone").map(|name| ("address", name));
        for (whose, name) in asked.into_iter().chain([("dashboard", dashboard.zone.name())]) {
            match Zone::try_from(name.to_owned()) {
                Ok(zone) if !matches!(zone, Zone::Named(_)) || is_known(name) => {
                    return (zone, faults);
                }
                _ => faults
                    .push(format!("The {whose}'s timezone is not used: {}.", Zone::unknown(name))),
            }
        }
        (Zone::Local, faults)
    }

    /// Still without the dashboard's variables.
    pub fn scope(&self, dashboard: &Dashboard, now: Millis) -> Scope {
        Scope {
            is_paused: self.is_paused,
            is_range_picked: self.is_range_picked,
            compared_days: self.compared_days,
            calendar: dashboard.calendar,
            keeps_unknown_variables: dashboard.keeps_unknown_variables,
            ..Scope::new(now, self.window)
        }
    }

    pub fn of(dashboard: &Dashboard, params: &Params, now: Millis, offset: Offset) -> Self {
        let mut faults = Vec::new();
        let mut refuse = |what: &str, cause: String| {
            faults.push(format!("The address's {what} is not used: {cause}."));
        };
        let end = |name, default: &str| params.get(name).unwrap_or(default).to_owned();
        let mut range = TimeRange {
            from: end("from", &dashboard.time.from),
            to: end("to", &dashboard.time.to),
        };
        let mut is_range_picked = params.get("from").or(params.get("to")).is_some();
        let window = range.window_by(dashboard.calendar, now, offset).unwrap_or_else(|cause| {
            is_range_picked = false;
            refuse("range", cause);
            range = dashboard.time.clone();
            range.window_by(dashboard.calendar, now, offset).unwrap_or(Window::last(3_600_000))
        });
        let compared_days = params.get("compare").and_then(|text| match text.parse() {
            Ok(Duration(length @ DAY..=MAX_COMPARED)) if length % DAY == 0 => Some(length / DAY),
            _ => {
                refuse("compare", format!("\"{text}\" is not a number of days, such as 1d or 1w"));
                None
            }
        });
        if let Some(Err(cause)) = params.rotation() {
            refuse("rotate", cause);
        }

        let is_known = |name: &str| dashboard.variables.iter().any(|known| known.name == name);
        if let Some(name) =
            params.names().filter_map(|name| name.strip_prefix("var-")).find(|name| !is_known(name))
        {
            refuse(&format!("var-{name}"), "the dashboard has no such variable".into());
        }

        let own = dashboard.refresh;
        let (refresh, is_paused) = match params.get("refresh").map(Refresh::interval_from) {
            Some(Ok(Some(interval))) => {
                let background = own.background.map(|background| background.max(interval));
                (Refresh { background, ..Refresh::every(interval) }, false)
            }
            Some(Ok(None)) => (own, true),
            unusable => {
                unusable
                    .and_then(Result::err)
                    .into_iter()
                    .for_each(|cause| refuse("refresh", cause));
                (own, dashboard.is_paused)
            }
        };
        let refresh = Refresh { background: refresh.background.filter(|_| !is_paused), ..refresh };
        Self { range, window, is_range_picked, refresh, is_paused, compared_days, faults }
    }
}

impl Params {
    fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| !matches!(value, "false" | "0"))
    }

    pub fn is_kiosk(&self) -> bool {
        self.is_on("kiosk")
    }

    /// Whether a kiosk fits its dashboard to the screen.
    pub fn fits_screen(&self) -> bool {
        self.is_kiosk() && self.is_on("fit")
    }

    /// The ids of the dashboards that a kiosk rotates through, each once.
    pub fn playlist(&self) -> Vec<String> {
        let lists =
            self.all("playlist").into_iter().filter(|_| self.is_kiosk()).collect::<Vec<_>>();
        let ids = lists.iter().flat_map(|list| list.split(',')).filter(|id| !id.is_empty());
        IndexSet::<&str>::from_iter(ids).into_iter().map(percent_decode).collect()
    }

    /// How long a kiosk shows each dashboard, if it rotates.
    pub fn rotation(&self) -> Option<Result<Millis, String>> {
        let written = self.get("rotate").or(self.get("playlist").map(|_| ""));
        Some(match written.filter(|_| self.is_kiosk())? {
            "" => Ok(DEFAULT_ROTATION),
            text => text.parse().and_then(|Duration(length)| match length {
                1_000..=86_400_000 => Ok(length),
                _ => Err("a dashboard is shown for 1s to 1d".into()),
            }),
        })
    }

    pub fn with_range(self, range: &TimeRange) -> Self {
        self.with("from", &[&range.from]).with("to", &[&range.to])
    }
}
