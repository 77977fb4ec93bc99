//! Changes to silences. Alertmanager knows no idempotency key, and the same POST twice makes two
//! silences. So the key goes in the comment, and each attempt lists the silences before it writes
//! and again afterwards, to expire any twin.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Matcher, NOT_ALERTMANAGER, SILENCES, Silence};
use crate::{
    model::{Millis, Source, percent_encode, sort_by},
    source::{Failure, Method, Request, Response, Step, Verdict, server_time::TOLERANCE},
};

/// Alertmanager moves a start in the past to its own present, whatever this browser's clock says.
const BACKDATE: Millis = 86_400_000;
/// It refuses an end in the past, so "now" is this far ahead, and further each time it is refused.
const FIRST_MARGIN: Millis = 1_000;
const LAST_MARGIN: Millis = 300_000;
/// Alertmanager makes an edit of the matchers a new silence, and expires the old one.
const SUPERSEDED: &str =
    "The silence has ended, or somebody has changed it, since you saw it. Nothing was changed.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SilenceChange {
    Create {
        matchers: Vec<Matcher>,
        /// By the browser's clock.
        ends_at: Millis,
        author: String,
        comment: String,
    },
    /// Here and below, `matchers` are those that the user saw.
    Extend {
        id: String,
        /// By the server's clock.
        ends_at: Millis,
        /// The end that the user saw.
        from: Option<Millis>,
        matchers: Vec<Matcher>,
    },
    Expire {
        id: String,
        matchers: Vec<Matcher>,
    },
    /// Only looks for twins.
    Tidy,
}

impl SilenceChange {
    pub(in crate::source) fn sequel(&self) -> Option<Self> {
        matches!(self, Self::Create { .. } | Self::Extend { .. }).then_some(Self::Tidy)
    }

    pub(in crate::source) fn matchers(&self) -> &[Matcher] {
        match self {
            Self::Create { matchers, .. }
            | Self::Extend { matchers, .. }
            | Self::Expire { matchers, .. } => matchers,
            Self::Tidy => &[],
        }
    }
}

pub struct SilenceAttempt {
    change: SilenceChange,
    key: String,
    is_repeat: bool,
    awaits: Awaited,
    /// When the request that is awaited left, unless it is the first.
    sent_at: Option<Millis>,
    /// How far the server's clock is ahead of the browser's, once that is known.
    clock_offset: Option<Millis>,
    /// When this attempt's write left, and when it was answered.
    written: Option<(Millis, Millis)>,
    /// The silences to expire, the current one last.
    doomed: Vec<Silence>,
}

#[derive(Clone, Copy, PartialEq)]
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
        is_repeat: bool,
    ) -> (Self, Request) {
        let attempt = Self {
            change: change.clone(),
            key: key.into(),
            is_repeat,
            awaits: Awaited::List,
            sent_at: None,
            clock_offset: None,
            written: None,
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
        let exchange = (self.sent_at.replace(wall).unwrap_or(wall), wall);
        let dated = outcome.as_ref().ok().and_then(|reply| reply.clock_offset(exchange, 0));
        self.clock_offset = self.clock_offset.or(dated);
        let verdict = match self.awaits == Awaited::List && self.written.is_none() {
            true => Verdict::of_read(&outcome, wall),
            false => Verdict::of(&outcome, wall),
        };
        match (self.awaits, outcome.as_ref().map(|reply| (reply.status, reply)), verdict) {
            // Its CORS answer allows no DELETE from another origin.
            (Awaited::Delete, Err(Failure::Cors) | Ok((405, _)), _) => {
                self.end_soon(source, wall, FIRST_MARGIN)
            }
            (Awaited::Ending(margin), Ok((400, _)), _) if margin < LAST_MARGIN => {
                self.end_soon(source, wall, margin * 4)
            }
            (Awaited::List, Ok((_, reply)), Verdict::Done) => {
                match Silence::list(&serde_json::from_str(&reply.body).unwrap_or_default()) {
                    Some(silences) => self.act_on(silences, source, wall),
                    None => Step::End(Verdict::Refused(NOT_ALERTMANAGER.into())),
                }
            }
            (_, Ok((_, reply)), Verdict::Done) if reply.is_web_page() => {
                Step::End(Verdict::Unconfirmed(Failure::WebPage.to_string()))
            }
            // A browser may itself send a POST twice, when a connection drops.
            (Awaited::Write, _, Verdict::Done) => self.list_again(source, exchange),
            (Awaited::Ending(_), _, Verdict::Done) if self.clock_offset.is_none() => {
                self.list_again(source, exchange)
            }
            (_, _, Verdict::Done) => {
                self.doomed.pop();
                self.expire_next(source)
            }
            (.., verdict) => Step::End(verdict),
        }
    }

    fn list_again(&mut self, source: &Source, written: (Millis, Millis)) -> Step {
        (self.written, self.awaits) = (Some(written), Awaited::List);
        Step::Send(Request::to(source, SILENCES))
    }

    fn act_on(&mut self, silences: Vec<Silence>, source: &Source, wall: Millis) -> Step {
        if let Some(ending) = self.doomed.last() {
            let ending = as_seen(&silences, &ending.id, &[]);
            if ending.and_then(|ending| self.learn_clock_from(ending)).is_some() {
                return self.end_soon(source, wall, FIRST_MARGIN);
            }
            self.doomed.pop();
            return self.expire_next(source);
        }
        // An expired one counts: it was made, and somebody has ended it since.
        let is_written =
            self.written.is_some() || silences.iter().any(|silence| silence.is_marked(&self.key));
        let offset = self.clock_offset.unwrap_or(0);
        let superseded = Step::End(Verdict::Refused(SUPERSEDED.into()));
        let posted = match &self.change {
            SilenceChange::Create { matchers, ends_at, author, comment } if !is_written => {
                let times = (wall + offset - BACKDATE, ends_at + offset);
                Silence::creation(matchers, times, (author, comment), &self.key)
            }
            SilenceChange::Extend { id, ends_at, from, matchers } if !is_written => {
                let is_unmoved = |silence: &&Silence| from.is_none_or(|end| end == silence.ends_at);
                let Some(silence) = as_seen(&silences, id, matchers).filter(is_unmoved) else {
                    return superseded;
                };
                silence.extended(silence.ends_at.max(*ends_at), &self.key)
            }
            SilenceChange::Expire { id, matchers } => {
                self.doomed = Vec::from_iter(as_seen(&silences, id, matchers).cloned());
                if self.doomed.is_empty() && (!self.is_repeat || goes_on(&silences, id)) {
                    return superseded;
                }
                return self.expire_next(source);
            }
            _ => return self.tidy(silences, source),
        };
        self.awaits = Awaited::Write;
        post(source, &posted)
    }

    fn tidy(&mut self, mut silences: Vec<Silence>, source: &Source) -> Step {
        silences.retain(|silence| silence.is_marked(&self.key) && !silence.is_expired);
        // Whichever tab looks, the same one is spared.
        sort_by(&mut silences, |a, b| (b.starts_at, &b.id).cmp(&(a.starts_at, &a.id)));
        if let (Some(kept), &SilenceChange::Create { ends_at, .. }) = (silences.pop(), &self.change)
            && let Some(offset) = self.learn_clock_from(&kept)
        {
            self.awaits = Awaited::Write;
            return post(source, &kept.ending_at(ends_at + offset));
        }
        self.doomed = silences;
        self.expire_next(source)
    }

    /// From another origin the server's date cannot be read, and the first sign of its clock is its
    /// stamp on the silence that was just written. Returns the offset, if that write went wrong by it.
    fn learn_clock_from(&mut self, silence: &Silence) -> Option<Millis> {
        let (sent, answered) = self.written.filter(|_| self.clock_offset.is_none())?;
        let stamp = silence.updated_at?;
        let offset = *self.clock_offset.insert(stamp - stamp.clamp(sent.min(answered), answered));
        (offset.abs() > TOLERANCE).then_some(offset)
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
        let present = wall + self.clock_offset.unwrap_or(0);
        post(source, &silence.ending_at(present + margin))
    }
}

/// The silence with this id, if it is still in force and as wide as the user saw it.
fn as_seen<'a>(silences: &'a [Silence], id: &str, seen: &[Matcher]) -> Option<&'a Silence> {
    let silence = silences.iter().find(|silence| silence.id == id && !silence.is_expired)?;
    (seen.is_empty() || silence.matchers == seen).then_some(silence)
}

/// Whether this silence is in force, or one that was made in the moment that it ended.
fn goes_on(silences: &[Silence], id: &str) -> bool {
    let ended = silences.iter().find(|silence| silence.id == id).map(|silence| silence.ends_at);
    let is_successor = |other: &Silence| ended.is_some_and(|at| (other.starts_at - at).abs() < 100);
    silences.iter().any(|other| !other.is_expired && (other.id == id || is_successor(other)))
}

fn post(source: &Source, silence: &Json) -> Step {
    let request = Request { follows_redirects: false, ..Request::to(source, SILENCES) };
    Step::Send(request.sending(Method::Post, "application/json", silence.to_string()))
}
