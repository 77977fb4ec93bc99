//! The circumstances of one reply.

use leader_proto::DecodeContext;
use lookout_data::Millis;

#[derive(Clone, Copy, Default)]
pub struct Poll {
    pub wall: Millis,
    /// How long until the next one is expected.
    pub interval: Millis,
    /// The one before it has failed, or was made before all tabs had closed.
    pub is_resumed: bool,
}

impl From<&DecodeContext<'_>> for Poll {
    fn from(cx: &DecodeContext) -> Self {
        Self {
            wall: cx.received_at.as_millis(),
            interval: cx.interval.as_millis(),
            is_resumed: cx.is_resumed,
        }
    }
}
