//! What all the panels of a page share.

use lookout_dashboard::{Refresh, Zone};
use lookout_data::Millis;

use super::pause::Pause;
use crate::app::same::Same;

#[derive(Clone, PartialEq)]
pub struct Viewing {
    pub refresh: Refresh,
    pub zone: Zone,
    pub pause: Option<Same<Pause>>,
    /// The wall time that a paused dashboard shows its range at. Unset while that is asked for.
    pub paused_at: Option<Millis>,
    /// Cards begin anew when it changes, since they hold on to what they last showed.
    pub erasures: u32,
    /// A hidden tab renders each minute, to keep asking for the right range, but draws no new data.
    pub is_hidden: bool,
}
