//! What goes in a panel. [`panel_types`] lists the files that draw one; the others are their parts.

mod lanes;
mod legend;
mod reading;
mod sparkline;

use yew::prelude::*;

use super::same::Same;
use crate::model::{Content, Frame, PanelKind, Scope, Zone, panel_types, within_budget};

/// What every type of panel is given.
#[derive(Clone, Properties, PartialEq)]
pub struct ViewProps {
    pub content: Same<Content>,
    pub frame: Same<Frame>,
    pub scope: Same<Scope>,
    pub zone: Zone,
    /// The frame is neither stale nor left from before what is loading.
    pub is_fresh: bool,
}

/// Draws with one budget for the regular expressions of styles. A component needs its own call,
/// since it is drawn later.
fn budgeted(draw: impl FnOnce() -> Html) -> Html {
    within_budget(draw).unwrap_or_else(|cause| refusal(&cause))
}

fn refusal(cause: &str) -> Html {
    html! { <p class="fault refusal" data-message="">{ cause }</p> }
}

macro_rules! dispatch {
    ($($kind:ident = $word:literal in $file:ident, draws $draws:ident;)+) => {
        $(mod $file;)+

        pub fn view(props: &ViewProps) -> Html {
            budgeted(|| match props.content.kind { $(PanelKind::$kind => $file::view(props),)+ })
        }
    };
}
panel_types!(dispatch);
