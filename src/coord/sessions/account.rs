//! What one tab knows of the sign-in of one source.

use super::{
    book::{Change, Edit, Pass, Session, Standing},
    logout::LogoutSender,
    refresh::Refresh,
};
use crate::{
    coord::{Want, entry::Mark},
    model::{Auth, Cadence, Millis, Scheme, Source},
    source::Query,
};

/// How often a source is asked who is signed in. Focus asks as well.
const IDENTITY_CADENCE: Cadence =
    Cadence { refresh: 15_000, background: Some(60_000), stale_time: 1_000 };

pub(in crate::coord) struct Account {
    pub source: Source,
    pub auth: Auth,
    /// The stored session, with this tab's unsaved edits on top.
    pub session: Session,
    /// The query that names the user.
    pub identity: Option<Want>,
    /// Until a reply to that query has settled this mark, the data may be another user's.
    pub unconfirmed: Option<Mark>,
    pub(super) refresh: Refresh,
    pub(super) logout: LogoutSender,
    /// The requests whose 401 called for a refresh, each with its wall time.
    pub(super) refused: Vec<(String, Millis)>,
}

impl Account {
    pub(super) fn new(source: &Source) -> Option<Self> {
        let auth = source.auth.clone()?;
        let identity = auth.user.as_ref();
        Some(Self {
            source: source.clone(),
            session: Session::new(Query::origin_of(source)),
            identity: identity
                .map(|(path, _)| Want::new(Query::json(source, path), IDENTITY_CADENCE)),
            unconfirmed: None,
            refresh: Refresh::new(source),
            logout: LogoutSender::default(),
            refused: Vec::new(),
            auth,
        })
    }

    pub fn standing(&self) -> Standing {
        let lacks_secret = self.auth.scheme != Scheme::Cookie && self.session.secret.is_none();
        match self.session.standing {
            Standing::SignedIn if lacks_secret => Standing::SignedOut,
            standing => standing,
        }
    }

    /// Whether it can tell when its user changes.
    pub fn knows_user(&self) -> bool {
        self.identity.is_some() || self.auth.scheme != Scheme::Cookie
    }

    /// Somebody signed in with a secret that was not to be remembered, and it is gone.
    pub(super) fn has_lapsed(&self) -> bool {
        self.standing() != self.session.standing && self.session.pass.version > 0
    }

    pub(super) fn edit(&self, seen: Pass, change: Change) -> Edit {
        Edit { source: self.session.source.clone(), seen, change }
    }
}
