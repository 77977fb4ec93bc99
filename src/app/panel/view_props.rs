//! What every type of panel is given, and how it refuses to draw.

use lookout_dashboard::{Content, Scope, Zone};
use lookout_data::{PanelData, within_budget};
use yew::prelude::*;

use crate::app::same::Same;

#[derive(Clone, Properties, PartialEq)]
pub struct ViewProps {
    pub content: Same<Content>,
    pub data: Same<PanelData>,
    pub scope: Same<Scope>,
    pub zone: Zone,
    /// The data is neither stale nor left from before what is loading.
    pub is_fresh: bool,
    /// It is that of another variable or range.
    pub is_previous: bool,
}

impl ViewProps {
    /// All that a canvas shows. The rest changes more often, and is no reason to paint it again.
    pub fn painted(&self) -> impl PartialEq + use<> {
        (self.content.clone(), self.data.clone(), self.zone, self.scope.compared_days)
    }
}

/// Draws with one budget for the regular expressions of styles. A component needs its own call,
/// since it is drawn later.
pub fn budgeted(draw: impl FnOnce() -> Html) -> Html {
    within_budget(draw).unwrap_or_else(|cause| refusal(&cause))
}

pub fn refusal(cause: &str) -> Html {
    html! { <p class="fault refusal" data-message="">{ cause }</p> }
}
