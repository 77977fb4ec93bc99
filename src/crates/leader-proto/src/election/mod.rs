//! Who leads, and at which epoch. Only the lock or the stored lease makes a leader.

mod lease;
mod lock;

use serde::Serialize;
use strum::Display;
use thiserror::Error;

use crate::{
    context::Context,
    error::StorageError,
    id::{Epoch, TabId, Term, Ticket},
    storage::{Operation, Outcome, TermClaim},
    time::{Duration, Instant, millis, secs},
    wire::{Accession, Capabilities, Departure, Message, Mode, TermSummary},
};

/// A leader that has reason to doubt its role holds its polls this long while it checks.
const CHECK_WAIT: Duration = millis(300);
/// One that has met a higher epoch, and still cannot check, gives way after this long.
const CHECK_LIMIT: Duration = millis(1_500);
const RECOMMIT_EVERY: Duration = secs(5);
/// Without locks, a new tab gives a leader this long to answer its first beat.
const LISTEN_FIRST: Duration = millis(150);
/// Without locks, a tab that stepped down waits this long before it competes again.
const LET_OTHERS_FIRST: Duration = secs(1);

/// A tab's place in the election.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    /// It polls and sends for all.
    Leader,
    /// It knows of another tab that leads.
    Follower,
    /// It knows of no leader.
    Candidate,
}

/// Why tabs do not elect by Web Lock.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum Degradation {
    /// Tabs cannot hear each other.
    #[error("this browser has no BroadcastChannel")]
    NoChannel,
    /// The page is not in a secure context.
    #[error("Web Locks are missing, as on any plain HTTP host")]
    NoLocks,
    /// A request for the lock failed with an error of this name.
    #[error("Web Locks failed ({0})")]
    LocksFailed(String),
}

/// This tab's own time as leader.
pub(crate) struct OwnTerm {
    pub epoch: Epoch,
    pub accession: Accession,
    /// Storage holds this epoch, so durable writes may start.
    committed: bool,
    /// Since when this tab has been checking that it still leads.
    checking: Option<Instant>,
}

pub(crate) struct Election {
    pub mode: Mode,
    /// Why the mode is not `Locks`.
    pub degradation: Option<Degradation>,
    pub own_term: Option<OwnTerm>,
    /// The other tab that leads.
    pub leader: Option<TabId>,
    /// The highest epoch that this tab has heard of.
    pub epoch: Epoch,
    /// The last term that this tab held or followed.
    latest: Option<Term>,
    /// An epoch that no tab may lead in any more.
    resigned: Epoch,
    /// What it will be called if this tab's bid succeeds.
    bid: Accession,
    lock: Option<Ticket>,
    /// The claim that storage has yet to answer, and since when.
    claim: Option<(Ticket, Instant)>,
    /// When to make the next one.
    claim_at: Instant,
    has_channel: bool,
}

impl Election {
    pub(crate) fn new(capabilities: Capabilities) -> Self {
        let (mode, degradation) = match capabilities {
            Capabilities { channel: false, .. } => (Mode::Solo, Some(Degradation::NoChannel)),
            Capabilities { locks: false, .. } => (Mode::Lease, Some(Degradation::NoLocks)),
            _ => (Mode::Locks, None),
        };
        Self {
            mode,
            degradation,
            own_term: None,
            leader: None,
            epoch: 0,
            latest: None,
            resigned: 0,
            bid: Accession::Vacancy,
            lock: None,
            claim: None,
            claim_at: Instant::LONG_AGO,
            has_channel: capabilities.channel,
        }
    }

    pub(crate) fn role(&self) -> Role {
        match (&self.own_term, self.leader) {
            (Some(_), _) => Role::Leader,
            (None, Some(_)) => Role::Follower,
            (None, None) => Role::Candidate,
        }
    }

    /// The term under which this tab may write.
    pub(crate) fn writer(&self, me: TabId) -> Option<Term> {
        let own_term = self
            .own_term
            .as_ref()
            .filter(|own_term| own_term.committed && own_term.checking.is_none())?;
        Some(Term { epoch: own_term.epoch, holder: me })
    }

    /// Whether this tab leads, and has no reason to doubt that.
    pub(crate) fn is_sure_to_lead(&self) -> bool {
        self.own_term.as_ref().is_some_and(|term| term.checking.is_none())
    }

    /// Stands for election.
    pub(crate) fn join(&mut self, cx: &mut Context) {
        match self.mode {
            Mode::Locks => self.request_lock(cx, Accession::Vacancy),
            Mode::Lease | Mode::Solo => self.claim_at = cx.now() + LISTEN_FIRST,
        }
    }

    /// Gives up the role, and the place in the queue.
    pub(crate) fn leave(&mut self, cx: &mut Context, departure: Departure) {
        if let Some(OwnTerm { epoch, .. }) = self.own_term.take() {
            cx.log(format!("this tab stops leading: {}", departure));
            cx.journal.term_ended(cx.me, epoch, departure);
            cx.broadcast(Message::Resign(epoch, departure));
            self.resigned = self.resigned.max(epoch);
            if self.mode == Mode::Lease {
                cx.store(Operation::Vacate(Term { epoch, holder: cx.me }));
            }
        }
        self.leader = None;
        self.claim = None;
        self.bid = Accession::Vacancy;
        self.release_lock(cx);
    }

    /// Goes to the back of the queue.
    pub(crate) fn step_down(&mut self, cx: &mut Context, departure: Departure) {
        if self.own_term.is_some() {
            self.leave(cx, departure);
            self.join(cx);
            self.claim_at = cx.now() + LET_OTHERS_FIRST;
        }
    }

    pub(crate) fn take_over(&mut self, cx: &mut Context, accession: Accession) {
        cx.log(format!("this tab tries to take over: {}", accession));
        match self.mode {
            Mode::Locks => self.request_lock(cx, accession),
            Mode::Lease | Mode::Solo => {
                self.bid = accession;
                self.claim_lease(cx);
            }
        }
    }

    /// Hears a tab that speaks as leader, and returns whether to believe it.
    pub(crate) fn hear_leader(&mut self, cx: &mut Context, tab: TabId, epoch: Epoch) -> bool {
        if epoch < self.epoch || epoch <= self.resigned {
            return false;
        }
        self.epoch = epoch;
        // Two tabs can take one epoch when storage fails or is cleared. Their results would have
        // no order, so the epoch is given up, and the one that really leads takes the next.
        if self.latest.is_some_and(|term| term.epoch == epoch && term.holder != tab) {
            (self.resigned, self.leader) = (epoch, None);
            self.epoch += u64::from(self.own_term.is_some());
        } else if self.own_term.is_none() {
            (self.latest, self.leader) = (Some(Term { epoch, holder: tab }), Some(tab));
            return true;
        }
        self.check(cx);
        false
    }

    pub(crate) fn hear_epoch(&mut self, cx: &mut Context, epoch: Epoch) {
        if epoch > self.epoch {
            self.epoch = epoch;
            self.leader = None;
            self.check(cx);
        }
    }

    pub(crate) fn hear_resignation(&mut self, cx: &mut Context, tab: TabId, epoch: Epoch) {
        if self.own_term.is_some() {
            return self.hear_epoch(cx, epoch);
        }
        // An epoch that two tabs used ends only for the one that resigns.
        if epoch > self.epoch
            || (epoch == self.epoch && self.leader.is_none_or(|leader| leader == tab))
        {
            (self.epoch, self.resigned, self.leader) = (epoch, epoch, None);
            self.claim_at = cx.now();
        }
    }

    /// The epoch that a leader must exceed to be believed here.
    pub(crate) fn epoch_to_beat(&self) -> Epoch {
        self.epoch + u64::from(self.epoch > 0 && self.epoch == self.resigned)
    }

    /// Makes a leader find out whether it still is one.
    pub(crate) fn check(&mut self, cx: &mut Context) {
        let Some(own_term) = self.own_term.as_mut().filter(|own_term| own_term.checking.is_none())
        else {
            return;
        };
        own_term.checking = Some(cx.now());
        match self.mode {
            Mode::Locks => self.confirm_lock(cx),
            Mode::Lease | Mode::Solo => self.claim_lease(cx),
        }
    }

    /// Whether polls may start. A duplicate request is a cost and none is a failure, so a check
    /// that takes long is not waited for.
    pub(crate) fn may_poll(&self, cx: &mut Context) -> bool {
        let checking = self.own_term.as_ref().and_then(|own_term| own_term.checking);
        checking.is_none_or(|since| cx.reached(since + CHECK_WAIT))
    }

    pub(crate) fn stored(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        answer: &Result<Outcome, StorageError>,
    ) {
        if let Ok(Outcome::Fenced(epoch) | Outcome::Outbox { fenced: Some(epoch), .. }) = answer {
            cx.journal.counters.refused_writes += 1;
            cx.log(format!("a write is refused: storage is at epoch {epoch}"));
            if let Some(own_term) = &mut self.own_term {
                own_term.committed = false;
                self.epoch = self.epoch.max(*epoch);
                self.check(cx);
            }
        }
        if self.claim.take_if(|(claim, _)| *claim == ticket).is_none() {
            return;
        }
        match (self.mode, answer) {
            (Mode::Locks, Ok(Outcome::Claimed(epoch))) => self.committed(cx, *epoch),
            (Mode::Locks, _) => self.claim_at = cx.now() + RECOMMIT_EVERY,
            _ => self.lease_answered(cx, answer),
        }
    }

    /// `turn` is how long this tab lets others try first.
    pub(crate) fn advance(&mut self, cx: &mut Context, turn: impl FnOnce() -> Duration) {
        if let Some(OwnTerm { epoch, checking: Some(since), .. }) = self.own_term
            && self.epoch > epoch
            && cx.reached(since + CHECK_LIMIT)
        {
            self.step_down(cx, Departure::Replaced);
        }
        match self.mode {
            Mode::Locks => self.commit_if_due(cx),
            Mode::Lease | Mode::Solo if self.has_channel => self.advance_lease(cx, turn),
            Mode::Lease | Mode::Solo => {}
        }
    }

    /// Leads at `epoch`, whether newly or in place of a lower one.
    fn lead(&mut self, cx: &mut Context, epoch: Epoch) {
        let accession = self.own_term.as_ref().map_or(self.bid, |own_term| own_term.accession);
        if self.own_term.as_ref().is_none_or(|own_term| own_term.epoch != epoch) {
            let since = cx.clock.wall();
            cx.journal.term_began(TermSummary {
                leader: cx.me,
                epoch,
                since,
                accession,
                departure: None,
            });
        }
        self.own_term = Some(OwnTerm { epoch, accession, committed: false, checking: None });
        self.epoch = self.epoch.max(epoch);
        self.latest = Some(Term { epoch, holder: cx.me });
        self.leader = None;
        self.bid = Accession::Vacancy;
    }

    /// Storage has given this tab `epoch`.
    fn committed(&mut self, cx: &mut Context, epoch: Epoch) {
        // A check of the lock is answered by the lock, not by storage.
        let checking = self
            .own_term
            .as_ref()
            .and_then(|own_term| own_term.checking)
            .filter(|_| self.mode == Mode::Locks);
        if self.own_term.is_none() && epoch == self.epoch {
            // Another tab was heard using it while the claim was under way.
            self.epoch += 1;
        }
        let is_overtaken = epoch < self.epoch;
        if is_overtaken && self.own_term.is_some() && self.mode == Mode::Locks {
            return;
        }
        self.lead(cx, epoch);
        if let Some(own_term) = &mut self.own_term {
            (own_term.committed, own_term.checking) = (true, checking);
        }
        if is_overtaken {
            self.check(cx);
        }
    }

    fn send_claim(&mut self, cx: &mut Context, overrules: Option<Epoch>) {
        let renew = self.own_term.as_ref().is_some_and(|own_term| own_term.epoch == self.epoch);
        let term = Term { epoch: self.epoch + u64::from(!renew), holder: cx.me };
        self.claim =
            Some((cx.store(Operation::Claim(TermClaim { term, renew, overrules })), cx.now()));
    }
}
