//! How a dashboard is being looked at: its own settings, with the address's in their place.

use super::{Cadence, Dashboard, Duration, Millis, Offset, Params, TimeRange, Window, Zone};

const DEFAULT_ROTATION: Millis = 60_000;

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub range: TimeRange,
    pub window: Window,
    pub cadence: Cadence,
    pub is_paused: bool,
    /// What the address asks for in vain.
    pub faults: Vec<String>,
}

impl View {
    pub fn zone(dashboard: &Dashboard, params: &Params) -> Zone {
        let named = params.get("timezone").and_then(|name| name.to_owned().try_into().ok());
        named.unwrap_or(dashboard.zone)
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
        let window = range.window(now, offset).unwrap_or_else(|cause| {
            refuse("range", cause);
            range = dashboard.time.clone();
            range.window(now, offset).unwrap_or(Window::last(3_600_000))
        });
        if let Some(Err(cause)) = params.get("timezone").map(|name| Zone::try_from(name.to_owned()))
        {
            refuse("timezone", cause);
        }
        if let Some(Err(cause)) = params.rotation() {
            refuse("rotate", cause);
        }

        let is_known = |name: &str| dashboard.variables.iter().any(|known| known.name == name);
        if let Some(name) =
            params.names().filter_map(|name| name.strip_prefix("var-")).find(|name| !is_known(name))
        {
            refuse(&format!("var-{name}"), "the dashboard has no such variable".into());
        }

        let own = dashboard.cadence;
        let (cadence, is_paused) = match params.get("refresh").map(Cadence::interval_from) {
            Some(Ok(Some(refresh))) => {
                let background = own.background.map(|interval| interval.max(refresh));
                (Cadence { background, ..Cadence::every(refresh) }, false)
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
        let cadence = Cadence { background: cadence.background.filter(|_| !is_paused), ..cadence };
        Self { range, window, cadence, is_paused, faults }
    }
}

impl Params {
    pub fn is_kiosk(&self) -> bool {
        self.get("kiosk").is_some_and(|value| !matches!(value, "false" | "0"))
    }

    /// How long a kiosk shows each dashboard, if it rotates.
    pub fn rotation(&self) -> Option<Result<Millis, String>> {
        Some(match self.get("rotate").filter(|_| self.is_kiosk())? {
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
