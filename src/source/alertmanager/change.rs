//! Changes to silences. Alertmanager knows no idempotency key, and the same POST twice makes two
//! silences. So the key goes in the comment, and each attempt lists the silences before it writes
//! and again afterwards, to expire any twin.

use serde::{Deserialize, Serialize};

use super::{Matcher, NOT_ALERTMANAGER, SILENCES, Silence};
use crate::{
    model::{Millis, Source, percent_encode, rfc_3339, sort_by},
    source::{Failure, Method, Request, Response, Step, Verdict},
};

/// Alertmanager moves a start in the past to its own present, whatever this browser's clock says.
const BACKDATE: Millis = 86_400_000;
/// It refuses an end in the past, so "now" is this far ahead, and further each time it is refused.
const FIRST_MARGIN: Millis = 1_000;
const LAST_MARGIN: Millis = 300_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SilenceChange {
    Create {
        matchers: Vec<Matcher>,
        ends_at: Millis,
        author: String,
        comment: String,
    },
    Extend {
        id: String,
        ends_at: Millis,
    },
    Expire {
        id: String,
    },
    /// Only looks for twins.
    Tidy,
}

impl SilenceChange {
    pub(in crate::source) fn sequel(&self) -> Option<Self> {
        matches!(self, Self::Create { .. } | Self::Extend { .. }).then_some(Self::Tidy)
    }
}

pub struct SilenceAttempt {
    /// `Tidy`, once the change has been written.
    change: SilenceChange,
    key: String,
    awaits: Awaited,
    /// The silences to expire, the current one last.
    doomed: Vec<Silence>,
}

#[derive(Clone, Copy)]
enum Awaited {
    List,
    Write,
    Delete,
    /// A POST that ends a silence this long from now.
    Ending(Millis),
}

impl SilenceAttempt {
    pub(in crate::source) fn begin(
        change: &SilenceChange,
        source: &Source,
        key: &str,
    ) -> (Self, Request) {
        let attempt = Self {
            change: change.clone(),
            key: key.into(),
            awaits: Awaited::List,
            doomed: Vec::new(),
        };
        (attempt, Request::to(source, SILENCES))
    }

    pub(in crate::source) fn next(
        &mut self,
        source: &Source,
        outcome: Result<Response, Failure>,
        wall: Millis,
    ) -> Step {
        let status = outcome.as_ref().map(|response| response.status);
        match (self.awaits, status) {
            // Its CORS answer allows no DELETE from another origin.
            (Awaited::Delete, Err(Failure::Cors) | Ok(405)) => {
                self.end_soon(source, wall, FIRST_MARGIN)
            }
            (Awaited::Ending(margin), Ok(400)) if margin < LAST_MARGIN => {
                self.end_soon(source, wall, margin * 4)
            }
            _ => match (Verdict::of(&outcome, wall), self.awaits, outcome) {
                (Verdict::Done, Awaited::List, Ok(reply)) => {
                    match Silence::list(&serde_json::from_str(&reply.body).unwrap_or_default()) {
                        Some(silences) => self.act_on(silences, source, wall),
                        None => Step::End(Verdict::Refused(NOT_ALERTMANAGER.into())),
                    }
                }
                // A browser may itself send a POST twice, when a connection drops.
                (Verdict::Done, Awaited::Write, _) => {
                    (self.change, self.awaits) = (SilenceChange::Tidy, Awaited::List);
                    Step::Send(Request::to(source, SILENCES))
                }
                (Verdict::Done, ..) => {
                    self.doomed.pop();
                    self.expire_next(source)
                }
                (verdict, ..) => Step::End(verdict),
            },
        }
    }

    fn act_on(&mut self, mut silences: Vec<Silence>, source: &Source, wall: Millis) -> Step {
        // An expired one counts: it was made, and somebody has ended it since.
        let is_written = silences.iter().any(|silence| silence.is_marked(&self.key));
        let mut wanted = match self.change.clone() {
            SilenceChange::Create { matchers, ends_at, author, comment } if !is_written => {
                Silence {
                    id: String::new(),
                    matchers,
                    starts_at: wall - BACKDATE,
                    ends_at,
                    author,
                    comment,
                    is_expired: false,
                    is_pending: false,
                }
            }
            SilenceChange::Extend { id, ends_at } if !is_written => {
                match silences.into_iter().find(|silence| silence.id == id) {
                    Some(silence) => Silence { ends_at, ..silence },
                    None => return Step::End(Verdict::Refused("The silence is gone.".into())),
                }
            }
            SilenceChange::Expire { id } => {
                silences.retain(|silence| silence.id == id && !silence.is_expired);
                self.doomed = silences;
                return self.expire_next(source);
            }
            _ => {
                silences.retain(|silence| silence.is_marked(&self.key) && !silence.is_expired);
                // Whichever tab looks, the same one is spared.
                sort_by(&mut silences, |a, b| (b.starts_at, &b.id).cmp(&(a.starts_at, &a.id)));
                silences.pop();
                self.doomed = silences;
                return self.expire_next(source);
            }
        };
        wanted.mark(&self.key);
        self.awaits = Awaited::Write;
        post(source, &wanted)
    }

    fn expire_next(&mut self, source: &Source) -> Step {
        let Some(silence) = self.doomed.last() else { return Step::End(Verdict::Done) };
        self.awaits = Awaited::Delete;
        let request =
            Request::to(source, &format!("api/v2/silence/{}", percent_encode(&silence.id)));
        Step::Send(Request { method: Method::Delete, follows_redirects: false, ..request })
    }

    fn end_soon(&mut self, source: &Source, wall: Millis, margin: Millis) -> Step {
        let Some(silence) = self.doomed.last() else { return Step::End(Verdict::Done) };
        self.awaits = Awaited::Ending(margin);
        let ends_at = wall + margin;
        post(
            source,
            &Silence { starts_at: silence.starts_at.min(ends_at - 1), ends_at, ..silence.clone() },
        )
    }
}

fn post(source: &Source, silence: &Silence) -> Step {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Posted<'a> {
        /// Empty for a new silence.
        id: &'a str,
        matchers: &'a [Matcher],
        starts_at: &'a str,
        ends_at: &'a str,
        created_by: &'a str,
        comment: &'a str,
    }
    let body = serde_json::to_string(&Posted {
        id: &silence.id,
        matchers: &silence.matchers,
        starts_at: &rfc_3339(silence.starts_at),
        ends_at: &rfc_3339(silence.ends_at),
        created_by: &silence.author,
        comment: &silence.comment,
    });
    let request = Request { follows_redirects: false, ..Request::to(source, SILENCES) };
    Step::Send(request.sending(Method::Post, "application/json", body.unwrap_or_default()))
}
