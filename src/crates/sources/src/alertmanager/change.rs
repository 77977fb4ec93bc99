//! Changes to silences. Alertmanager knows no idempotency key, and the same POST twice makes two
//! silences. So the key goes in the comment, and each attempt lists the silences before it writes
//! and again afterwards, to expire any twin.

use leader_proto::{
    Duration, Endpoint, Exchange, FetchError, Method, Mutation, MutationContext, Redirects,
    Request, Response, Step, Verdict, WallTime,
};
use lookout_data::{Millis, percent_encode, sort_by};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{
    api::{NOT_ALERTMANAGER, SILENCES},
    matcher::Matcher,
    silence::Silence,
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
        #[serde(default)]
        matchers: Vec<Matcher>,
    },
    Expire {
        id: String,
        #[serde(default)]
        matchers: Vec<Matcher>,
    },
    /// Only looks for twins.
    Tidy,
}

/// It is stored, so its change is part of the outbox's format.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct SilenceMutation {
    /// The outbox keeps this apart.
    #[serde(skip)]
    pub source: String,
    pub change: SilenceChange,
}

impl Mutation for SilenceMutation {
    const KIND: &'static str = "silence/1";

    fn endpoint(&self) -> &str {
        &self.source
    }

    /// The first of several.
    fn request(&self, endpoint: &Endpoint) -> Request {
        endpoint.get(SILENCES)
    }

    fn is_idempotent(&self, _: &Endpoint) -> bool {
        true
    }

    fn timeout(&self, endpoint: &Endpoint) -> Duration {
        endpoint.timeout
    }

    fn summary(&self, source: &str) -> String {
        let matchers = match &self.change {
            SilenceChange::Create { matchers, .. }
            | SilenceChange::Extend { matchers, .. }
            | SilenceChange::Expire { matchers, .. } => matchers.as_slice(),
            SilenceChange::Tidy => &[],
        };
        matchers.iter().fold(source.into(), |text, matcher| format!("{text} {matcher}"))
    }

    fn begin(&self, cx: &MutationContext) -> (Request, Box<dyn Exchange>) {
        let attempt = SilenceAttempt {
            change: self.change.clone(),
            key: cx.idempotency_key.into(),
            is_repeat: cx.is_repeat,
            awaits: Awaited::List,
            sent_at: None,
            clock_offset: None,
            written: None,
            doomed: Vec::new(),
        };
        (self.request(cx.endpoint), Box::new(attempt))
    }

    fn follow_up(&self) -> Option<Self> {
        let writes =
            matches!(self.change, SilenceChange::Create { .. } | SilenceChange::Extend { .. });
        writes.then(|| Self { source: self.source.clone(), change: SilenceChange::Tidy })
    }
}

struct SilenceAttempt {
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

impl Exchange for SilenceAttempt {
    fn next(
        &mut self,
        source: &Endpoint,
        outcome: Result<Response, FetchError>,
        received: WallTime,
    ) -> Step {
        let wall = received.as_millis();
        let exchange = (self.sent_at.replace(wall).unwrap_or(wall), wall);
        let times = (WallTime::from_millis(exchange.0), received);
        let dated =
            outcome.as_ref().ok().and_then(|reply| reply.clock_offset(times, Duration::ZERO));
        self.clock_offset = self.clock_offset.or(dated.map(Duration::as_millis));
        let verdict = match self.awaits == Awaited::List && self.written.is_none() {
            true => Verdict::of_read(&outcome, received),
            false => Verdict::of(&outcome, received),
        };
        match (self.awaits, outcome.as_ref().map(|reply| (reply.status, reply)), verdict) {
            // Its CORS answer allows no DELETE from another origin.
            (Awaited::Delete, Err(FetchError::Cors) | Ok((405, _)), _) => {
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
                Step::End(Verdict::Unconfirmed(FetchError::WebPage.to_string()))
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
}

impl SilenceAttempt {
    fn list_again(&mut self, source: &Endpoint, written: (Millis, Millis)) -> Step {
        (self.written, self.awaits) = (Some(written), Awaited::List);
        Step::Send(source.get(SILENCES))
    }

    fn act_on(&mut self, silences: Vec<Silence>, source: &Endpoint, wall: Millis) -> Step {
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

    fn tidy(&mut self, mut silences: Vec<Silence>, source: &Endpoint) -> Step {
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
        (offset.abs() > Response::CLOCK_TOLERANCE.as_millis()).then_some(offset)
    }

    fn expire_next(&mut self, source: &Endpoint) -> Step {
        let Some(silence) = self.doomed.last() else { return Step::End(Verdict::Done) };
        self.awaits = Awaited::Delete;
        let request = source
            .request(Method::Delete, &format!("api/v2/silence/{}", percent_encode(&silence.id)));
        Step::Send(Request { redirects: Redirects::Never, ..request })
    }

    fn end_soon(&mut self, source: &Endpoint, wall: Millis, margin: Millis) -> Step {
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

fn post(source: &Endpoint, silence: &Json) -> Step {
    let request = Request { redirects: Redirects::Never, ..source.post(SILENCES) };
    Step::Send(request.json(silence))
}
