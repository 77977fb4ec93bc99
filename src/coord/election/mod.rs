//! Who leads, and at which epoch. Only the lock or the stored lease makes a leader.

mod lease;
mod lock;

use super::{
    Capabilities, Epoch, Message, Reign, TabId, Ticket,
    clock::LONG_AGO,
    context::Context,
    store::{Claim, Fault, Outcome, Term, Transaction},
};
use crate::model::{Millis, keyword};

/// A leader that has reason to doubt its role holds its polls this long while it checks.
const CHECK_WAIT: Millis = 300;
/// One that has met a higher epoch, and still cannot check, gives way after this long.
const CHECK_LIMIT: Millis = 1_500;
const RECOMMIT_EVERY: Millis = 5_000;

keyword! {
    pub enum Mode {
        Locks = "locks",
        Lease = "lease",
        /// No election: each visible tab polls for itself.
        Solo = "solo",
    }
}

keyword! {
    pub enum Role {
        Leader = "leader",
        Follower = "follower",
        /// Knows of no leader.
        Candidate = "candidate",
    }
}

keyword! {
    /// How a tab came to lead.
    pub enum Accession {
        Vacancy = "vacancy",
        /// It took over from a leader that did not answer.
        Stall = "stall",
        /// It took over from a leader with an outdated build or config.
        Upgrade = "upgrade",
    }
}

keyword! {
    /// Why a tab stopped leading.
    pub enum Departure {
        Closed = "closed",
        Frozen = "frozen",
        SteppedDown = "stepped-down",
        Replaced = "replaced",
    }
}

/// This tab's own time as leader.
pub(super) struct Office {
    pub epoch: Epoch,
    pub accession: Accession,
    /// Storage holds this epoch, so durable writes may start.
    committed: bool,
    /// Since when this tab has been checking that it still leads.
    checking: Option<Millis>,
}

pub(super) struct Election {
    pub mode: Mode,
    /// Why the mode is not `Locks`.
    pub cause: Option<String>,
    pub office: Option<Office>,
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
    claim: Option<(Ticket, Millis)>,
    /// When to make the next one.
    claim_at: Millis,
    has_channel: bool,
}

impl Election {
    pub fn new(capabilities: Capabilities) -> Self {
        let (mode, cause) = match capabilities {
            Capabilities { channel: false, .. } => {
                (Mode::Solo, Some("this browser has no BroadcastChannel"))
            }
            Capabilities { locks: false, .. } => {
                (Mode::Lease, Some("Web Locks are missing, as on any plain HTTP host"))
            }
            _ => (Mode::Locks, None),
        };
        Self {
            mode,
            cause: cause.map(Into::into),
            office: None,
            leader: None,
            epoch: 0,
            latest: None,
            resigned: 0,
            bid: Accession::Vacancy,
            lock: None,
            claim: None,
            claim_at: LONG_AGO,
            has_channel: capabilities.channel,
        }
    }

    pub fn role(&self) -> Role {
        match (&self.office, self.leader) {
            (Some(_), _) => Role::Leader,
            (None, Some(_)) => Role::Follower,
            (None, None) => Role::Candidate,
        }
    }

    /// The term under which this tab may write.
    pub fn writer(&self, me: TabId) -> Option<Term> {
        let office =
            self.office.as_ref().filter(|office| office.committed && office.checking.is_none())?;
        Some(Term { epoch: office.epoch, holder: me })
    }

    /// Stands for election.
    pub fn join(&mut self, cx: &mut Context) {
        match self.mode {
            Mode::Locks => self.request_lock(cx, Accession::Vacancy),
            Mode::Lease | Mode::Solo => self.claim_at = cx.now() + lease::LISTEN_FIRST,
        }
    }

    /// Gives up the role, and the place in the queue.
    pub fn leave(&mut self, cx: &mut Context, departure: Departure) {
        if let Some(Office { epoch, .. }) = self.office.take() {
            cx.log(format!("this tab stops leading: {}", departure.word()));
            cx.journal.reign_ended(cx.me, epoch, departure);
            cx.broadcast(Message::Resign(epoch, departure));
            self.resigned = self.resigned.max(epoch);
            if self.mode == Mode::Lease {
                cx.store(Transaction::Vacate(Term { epoch, holder: cx.me }));
            }
        }
        self.leader = None;
        self.claim = None;
        self.bid = Accession::Vacancy;
        self.release_lock(cx);
    }

    /// Goes to the back of the queue.
    pub fn step_down(&mut self, cx: &mut Context, departure: Departure) {
        if self.office.is_some() {
            self.leave(cx, departure);
            self.join(cx);
            self.claim_at = cx.now() + lease::LET_OTHERS_FIRST;
        }
    }

    pub fn take_over(&mut self, cx: &mut Context, accession: Accession) {
        cx.log(format!("this tab tries to take over: {}", accession.word()));
        match self.mode {
            Mode::Locks => self.request_lock(cx, accession),
            Mode::Lease | Mode::Solo => {
                self.bid = accession;
                self.claim_lease(cx);
            }
        }
    }

    /// Hears a tab that speaks as leader, and returns whether to believe it.
    pub fn hear_leader(&mut self, cx: &mut Context, tab: TabId, epoch: Epoch) -> bool {
        if epoch < self.epoch || epoch <= self.resigned {
            return false;
        }
        self.epoch = epoch;
        // Two tabs can take one epoch when storage fails or is cleared. Their results would have
        // no order, so the epoch is given up, and the one that really leads takes the next.
        if self.latest.is_some_and(|term| term.epoch == epoch && term.holder != tab) {
            (self.resigned, self.leader) = (epoch, None);
            self.epoch += u64::from(self.office.is_some());
        } else if self.office.is_none() {
            (self.latest, self.leader) = (Some(Term { epoch, holder: tab }), Some(tab));
            return true;
        }
        self.check(cx);
        false
    }

    pub fn hear_epoch(&mut self, cx: &mut Context, epoch: Epoch) {
        if epoch > self.epoch {
            self.epoch = epoch;
            self.leader = None;
            self.check(cx);
        }
    }

    pub fn hear_resignation(&mut self, cx: &mut Context, tab: TabId, epoch: Epoch) {
        if self.office.is_some() {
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
    pub fn epoch_to_beat(&self) -> Epoch {
        self.epoch + u64::from(self.epoch > 0 && self.epoch == self.resigned)
    }

    /// Makes a leader find out whether it still is one.
    pub fn check(&mut self, cx: &mut Context) {
        let Some(office) = self.office.as_mut().filter(|office| office.checking.is_none()) else {
            return;
        };
        office.checking = Some(cx.now());
        match self.mode {
            Mode::Locks => self.confirm_lock(cx),
            Mode::Lease | Mode::Solo => self.claim_lease(cx),
        }
    }

    /// Whether polls may start. A duplicate request is a cost and none is a failure, so a check
    /// that takes long is not waited for.
    pub fn may_poll(&self, cx: &mut Context) -> bool {
        let checking = self.office.as_ref().and_then(|office| office.checking);
        checking.is_none_or(|since| cx.reached(since + CHECK_WAIT))
    }

    pub fn stored(&mut self, cx: &mut Context, ticket: Ticket, answer: &Result<Outcome, Fault>) {
        if let Ok(Outcome::Fenced(epoch) | Outcome::Outbox { fenced: Some(epoch), .. }) = answer {
            cx.journal.counters.refused_writes += 1;
            cx.log(format!("a write is refused: storage is at epoch {epoch}"));
            if let Some(office) = &mut self.office {
                office.committed = false;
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
    pub fn advance(&mut self, cx: &mut Context, turn: impl FnOnce() -> Millis) {
        if let Some(Office { epoch, checking: Some(since), .. }) = self.office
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
        let accession = self.office.as_ref().map_or(self.bid, |office| office.accession);
        if self.office.as_ref().is_none_or(|office| office.epoch != epoch) {
            let since = cx.clock.wall();
            cx.journal.reign_began(Reign {
                leader: cx.me,
                epoch,
                since,
                accession,
                departure: None,
            });
        }
        self.office = Some(Office { epoch, accession, committed: false, checking: None });
        self.epoch = self.epoch.max(epoch);
        self.latest = Some(Term { epoch, holder: cx.me });
        self.leader = None;
        self.bid = Accession::Vacancy;
    }

    /// Storage has given this tab `epoch`.
    fn committed(&mut self, cx: &mut Context, epoch: Epoch) {
        // A check of the lock is answered by the lock, not by storage.
        let checking = self
            .office
            .as_ref()
            .and_then(|office| office.checking)
            .filter(|_| self.mode == Mode::Locks);
        if self.office.is_none() && epoch == self.epoch {
            // Another tab was heard using it while the claim was under way.
            self.epoch += 1;
        }
        let is_overtaken = epoch < self.epoch;
        if is_overtaken && self.office.is_some() && self.mode == Mode::Locks {
            return;
        }
        self.lead(cx, epoch);
        if let Some(office) = &mut self.office {
            (office.committed, office.checking) = (true, checking);
        }
        if is_overtaken {
            self.check(cx);
        }
    }

    fn send_claim(&mut self, cx: &mut Context, overrules: Option<Epoch>) {
        let renew = self.office.as_ref().is_some_and(|office| office.epoch == self.epoch);
        let term = Term { epoch: self.epoch + u64::from(!renew), holder: cx.me };
        self.claim =
            Some((cx.store(Transaction::Claim(Claim { term, renew, overrules })), cx.now()));
    }
}
