//! How a tab holds streams open, and shares what they bring.

use super::Tab;
use crate::{
    error::{FetchError, MAX_STREAMS_PER_HOST},
    http::{Endpoint, EndpointId, Response},
    id::{Stamp, TabId, Ticket},
    query::CacheKey,
    roles::Leading,
    sessions::{Access, RequestName},
    stream::{ConnectionEvent, Log, Position, Transport},
    streams::{KEEPALIVE, WantedStreams},
    time::{Duration, Instant, millis, secs},
    wire::{Change, Message, Mode, StreamHeader, StreamUpdate},
};

/// A new leader connects after this long, in which a follower may show that it has seen more.
const HANDOVER_WAIT: Duration = millis(100);
/// The same, for one that lacks a stream's history altogether.
const HISTORY_WAIT: Duration = millis(300);
/// How long it then waits for that follower's log.
const OFFER_WAIT: Duration = secs(2);
/// A tab whose leader says nothing of a stream for so long connects for itself.
const UNSERVED_AFTER: Duration = secs(5);

/// Connections.
impl Tab {
    pub(super) fn hold_for_all(&mut self, mut wanted: WantedStreams) {
        wanted.retain(|key, _| !self.sessions.is_paused(key));
        let has_history =
            |key| self.streams.replicas.get(key).is_some_and(|it| it.log.began.is_some());
        let wait = match wanted.keys().all(has_history) {
            _ if !self.peers.listed().any(|(_, peer)| peer.is_ready()) => Duration::ZERO,
            true => HANDOVER_WAIT,
            false => HISTORY_WAIT,
        };
        let since = self.leading.as_ref().map_or(Instant::LONG_AGO, |leading| leading.since);
        if let Some(leading) = &mut self.leading {
            let feeds = &self.streams.feeds;
            leading.status_owed |=
                wanted.len() != feeds.len() || wanted.keys().any(|key| !feeds.contains_key(key));
        }
        self.streams.hold(&mut self.cx, wanted, since + wait);
    }

    /// The streams that it holds, each with the number of tabs that show it.
    pub(super) fn held_streams(&self) -> Vec<(CacheKey, u32)> {
        let followers = self.leading.iter().flat_map(|leading| leading.followers.iter());
        let ready =
            followers.filter(|(tab, _)| self.peers.is_ready(**tab)).map(|(_, it)| &it.streams);
        let tabs = ready.chain([&self.streams.subscriptions]);
        let watchers =
            |key| tabs.clone().filter(|streams| streams.contains_key(key)).count() as u32;
        self.streams.feeds.keys().map(|key| (key.clone(), watchers(key))).collect()
    }

    /// Connects to the streams that no leader serves. Returns when the leader should next speak of
    /// the others.
    pub(super) fn hold_unserved(&mut self) -> Option<Instant> {
        let (is_solo, is_visible) = (self.election.mode == Mode::Solo, self.is_visible());
        let (mut own, mut expected) = (WantedStreams::new(), Vec::new());
        for (key, runnable) in &self.streams.subscriptions {
            let Some(replica) = self.streams.replicas.get(key) else { continue };
            if self.sessions.is_paused(key) || (is_solo && !is_visible) {
                continue;
            }
            let can_be_served = !is_solo && self.following.may_serve(self.cx.protocol, key);
            if can_be_served {
                expected.push(replica.silence.started + KEEPALIVE);
                self.cx.reached(replica.believed_until());
            }
            if !can_be_served || self.cx.has_waited(replica.silence, UNSERVED_AFTER) {
                own.insert(key.clone(), runnable.clone());
            }
        }
        self.streams.hold(&mut self.cx, own, Instant::LONG_AGO);
        expected.into_iter().min()
    }

    /// Runs this tab's connections, whether they are everyone's or its own.
    pub(super) fn run_streams(&mut self) {
        // A leader that doubts its role must add nothing to a history that may have moved on.
        if self.streams.feeds.is_empty() || !self.election.may_poll(&mut self.cx) {
            return;
        }
        for key in Vec::from_iter(self.streams.feeds.keys().cloned()) {
            let feed = &mut self.streams.feeds[&key];
            let held = feed.connection.advance(&mut self.cx);
            feed.gather(&self.cx, held);
            self.share_stream(&key);
            self.connect_if_due(&key);
            // A connection that could not start is news too.
            self.share_stream(&key);
            if let Some(prefixes) = self.streams.feeds[&key].due_invalidation(&mut self.cx) {
                self.invalidate_everywhere(prefixes);
            }
        }
    }

    fn connect_if_due(&mut self, key: &CacheKey) {
        let Some((id, endpoint)) = self.registry.endpoint_for(key) else { return };
        let open = self.streams.hosts().filter(|host| ***host == *endpoint.host()).count();
        let (feed, log) = (&mut self.streams.feeds[key], &self.streams.replicas[key].log);
        let Access::Open(credentials) = self.sessions.access(id) else { return };
        let is_idle = feed.connection.ticket().is_none() && feed.is_flushed();
        if !is_idle || !self.cx.reached(feed.connection.not_before) {
            return;
        }
        let (stream, connection) = (&*feed.runnable.stream, &mut feed.connection);
        let (request, transport) = connection.request(stream, endpoint, log);
        let is_full = transport == Transport::ServerSentEvents && open >= MAX_STREAMS_PER_HOST;
        let refusal = endpoint.check(&request).err().map(FetchError::from);
        if let Some(error) = refusal.or(is_full.then_some(FetchError::TooManyStreams)) {
            connection.fail(&mut self.cx, error, None);
            self.cx.reached(connection.not_before);
            return;
        }
        let request = (self.sessions.authorize(endpoint, request), transport);
        connection.start(
            &mut self.cx,
            request,
            endpoint,
            credentials,
            stream.idle_timeout(endpoint),
        );
        self.cx.reached(self.cx.now() + endpoint.timeout);
    }

    pub(super) fn connection_event(&mut self, ticket: Ticket, event: ConnectionEvent) {
        let Some((key, credentials)) = self.streams.connection_of(ticket) else { return };
        let outcome = match &event {
            ConnectionEvent::Opened => Some(Ok(Response::ok(String::new()))),
            ConnectionEvent::Refused(response) => Some(Ok(response.clone())),
            ConnectionEvent::Closed(error) => Some(Err(error.clone())),
            ConnectionEvent::Bytes(_) | ConnectionEvent::Message(_) => None,
        };
        if let Some((outcome, account)) = outcome.as_ref().zip(self.sessions.account_for(&key)) {
            let (endpoint, name) = (account.endpoint.clone(), RequestName::Query(key.clone()));
            if !self.sessions.review(&mut self.cx, &endpoint, credentials, &name, false, outcome) {
                return self.streams.feeds[&key].connection.close(&mut self.cx);
            }
        }
        let (feed, replica) = (&mut self.streams.feeds[&key], &self.streams.replicas[&key]);
        let had_data = replica.log.state.is_some();
        feed.hear(&mut self.cx, event, replica);
        // A path that was always forbidden says nothing of the endpoint's other streams.
        if let Some(denial) = feed.connection.error.clone().filter(|it| had_data && it.is_denial())
        {
            self.purge_for(&key, &denial, had_data);
        }
    }

    /// The other endpoints that get the same cookies as `endpoint`.
    fn sharing_cookies(&self, endpoint: &EndpointId) -> Vec<EndpointId> {
        let host = |id| self.registry.endpoint(id).map(Endpoint::host);
        self.registry
            .endpoint_ids()
            .filter(|id| *id != endpoint && host(id) == host(endpoint))
            .cloned()
            .collect()
    }

    /// A connection is checked only as it opens, and would outlive the cookie that `denied` has found dead.
    pub(super) fn reconnect_beside(&mut self, denied: &EndpointId) {
        let others = self.sharing_cookies(denied);
        for (key, feed) in &mut self.streams.feeds {
            if others.iter().any(|other| key.is_of(other)) {
                feed.connection.close(&mut self.cx);
            }
        }
    }

    /// The cookie of `endpoint` is another person's now, or nobody's.
    pub(super) fn forget_streams_beside(&mut self, endpoint: &EndpointId) {
        for other in self.sharing_cookies(endpoint) {
            if self.streams.forget(&mut self.cx, &other) {
                self.erase(&other);
            }
        }
    }
}

/// Messages.
impl Tab {
    fn header(&self, key: &CacheKey) -> StreamHeader {
        StreamHeader {
            key: key.clone(),
            session_id: self.sessions.session_id(key),
            purged_at: self.queries.poller.endpoint(&key.endpoint()).purged_at,
            alive_at: self.streams.replicas[key].alive_at,
        }
    }

    fn send_update(&mut self, to: Option<TabId>, key: &CacheKey, stamp: Stamp, change: Change) {
        let (header, link) = (self.header(key), self.streams.replicas[key].link.clone());
        self.cx.send(to, Message::Stream(StreamUpdate { stamp, header, link, change }.into()));
    }

    fn share_stream(&mut self, key: &CacheKey) {
        let stamp = self.leading.as_mut().map(Leading::next_stamp);
        let (feed, replica) = (&mut self.streams.feeds[key], &mut self.streams.replicas[key]);
        let change = feed.due_change(&mut self.cx, replica, stamp);
        let is_wanted = self.leading.as_ref().is_some_and(|leading| leading.is_wanted(key));
        if let Some((change, stamp)) = change.zip(stamp).filter(|_| is_wanted) {
            self.send_update(None, key, stamp, change);
        }
    }

    /// Answers a follower that has said where its log is.
    pub(super) fn sync_stream(&mut self, tab: TabId, key: &CacheKey, theirs: Position) {
        let (Some(feed), Some(leading)) = (self.streams.feeds.get_mut(key), &mut self.leading)
        else {
            return;
        };
        let log = &self.streams.replicas[key].log;
        let change = if theirs == log.position {
            Change::Append { after: theirs, entries: Vec::new(), to: theirs }
        } else if theirs > log.position && !feed.connection.has_opened {
            feed.connection.close(&mut self.cx);
            if feed.connection.error.is_none() {
                let until = feed.awaits_offer_until.get_or_insert(self.cx.now() + OFFER_WAIT);
                feed.connection.not_before = *until;
            }
            Change::Wanted
        } else {
            Change::Snapshot(log.clone().into())
        };
        let stamp = leading.next_stamp();
        self.send_update(Some(tab).filter(|tab| self.peers.is_ready(*tab)), key, stamp, change);
    }

    /// Whether the message is of the user whom this tab knows, and from after the last purge.
    fn admits_stream(&mut self, header: &StreamHeader) -> bool {
        let (StreamHeader { key, session_id, purged_at, .. }, endpoint) =
            (header, header.key.endpoint());
        if !self.sessions.admits(key, *session_id) {
            self.sessions.replica.mark_dirty();
            return false;
        }
        self.hear_purge(&endpoint, *purged_at);
        let is_current = *purged_at >= self.queries.poller.endpoint(&endpoint).purged_at;
        if !is_current {
            self.demand_changed();
        }
        is_current
    }

    pub(super) fn hear_stream(&mut self, from: TabId, mut update: StreamUpdate, sent_at: Instant) {
        let key = update.header.key.clone();
        if !self.believe(from, update.stamp.epoch) {
            self.cx.journal.counters.refused_results += 1;
            return;
        }
        self.match_role();
        let Some(runnable) = self.streams.subscriptions.get(&key).cloned() else { return };
        if self.leading.is_some() || !self.admits_stream(&update.header) {
            return;
        }
        if let Some(mut own) = self.streams.feeds.swap_remove(&key) {
            own.connection.close(&mut self.cx);
        }
        match &mut update.change {
            Change::Wanted => {
                let offer = (self.header(&key), self.streams.replicas[&key].log.clone());
                self.cx.broadcast(Message::StreamOffer(offer.into()));
            }
            Change::Snapshot(log) => {
                if !log.read_state(&*runnable.stream) {
                    return self.cx.journal.counters.bad_messages += 1;
                }
            }
            Change::Append { .. } => {}
        }
        self.streams.replicas[&key].hear(&self.cx, &*runnable.stream, update, sent_at);
    }

    pub(super) fn hear_offer(&mut self, header: StreamHeader, mut log: Log) {
        let key = &header.key;
        if self.leading.is_none()
            || !self.streams.feeds.contains_key(key)
            || !self.admits_stream(&header)
        {
            return;
        }
        let (feed, replica) = (&mut self.streams.feeds[key], &mut self.streams.replicas[key]);
        let stream = feed.runnable.stream.clone();
        if !feed.connection.has_opened
            && log.position > replica.log.position
            && log.read_state(&*stream)
        {
            replica.log.replace(&*stream, log);
            replica.alive_at = header.alive_at;
            feed.restart(&mut self.cx);
            if feed.connection.error.is_none() {
                feed.connection.not_before = Instant::LONG_AGO;
            }
        }
    }
}
