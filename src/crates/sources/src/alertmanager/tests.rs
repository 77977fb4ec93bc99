use std::iter::empty;

use leader_proto::{
    Endpoint, FetchError, Method, Mutation, MutationContext, Request, Response, Step, Verdict,
    WallTime,
};
use lookout_data::{Labels, Millis, rfc_3339};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{
    alert::Alert,
    api::instant,
    change::{SilenceChange, SilenceMutation},
    matcher::{Filter, Matcher},
    silence::Silence,
};

const NOW: Millis = 1_767_225_600_000;
const HOUR: Millis = 3_600_000;

fn labels(pairs: &[(&str, &str)]) -> Labels {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

#[test]
fn matchers_are_read_as_people_type_them() {
    let alert = labels(&[("job", "api-1"), ("note", "a, \"b\"")]);
    for (text, matches) in [
        ("", true),
        ("job=api-1", true),
        (r#" { job = "api-1" , zone="" } "#, true),
        (r#"note="a, \"b\"""#, true),
        (r#"job=~"api-\d""#, true),
        (r#"job=~"(?i)API.*""#, true),
        ("job=~api", false),
        ("job!~api|web", true),
        ("job=api-1, job!=api-1", false),
    ] {
        assert_eq!(Filter::parse(text).map(|filter| filter.matches(&alert)), Ok(matches), "{text}");
    }
    for text in ["job", "=api", "job!api", "a b=c", "job=\"api", "job=~(", "a, b=c"] {
        assert!(Filter::parse(text).is_err(), "{text}");
    }
}

#[test]
fn only_a_web_address_is_a_runbook() {
    let runbook = |url: &str| {
        let alert = json!([{ "fingerprint": "1", "startsAt": "2026-01-01T00:00:00.000Z", "annotations": { "runbook_url": url } }]);
        Alert::list(&alert).unwrap()[0].runbook().is_some()
    };
    assert!(runbook("https://wiki.example/disk"));
    assert!(!runbook("javascript:alert(1)"));
    assert_eq!(Alert::list(&json!({ "status": "success" })), None);
}

/// Like the real one, it makes a silence of every POST without an id.
#[derive(Default)]
struct Server {
    silences: Vec<Json>,
    refuses_delete: bool,
    /// How far its clock is ahead of the browser's, which is at `NOW`.
    ahead: Millis,
    shows_date: bool,
}

impl Server {
    fn answer(&mut self, request: &Request) -> Result<Response, FetchError> {
        let mut expire = |id: &str| {
            let silences = self.silences.iter_mut().filter(|silence| silence["id"] == id);
            silences.for_each(|silence| silence["status"]["state"] = "expired".into());
        };
        match (request.method, &request.body) {
            (Method::Delete, _) if self.refuses_delete => return Err(FetchError::Cors),
            (Method::Delete, _) => expire(request.url.rsplit('/').next().unwrap()),
            (_, Some(body)) => {
                let mut silence: Json = serde_json::from_str(body).unwrap();
                let (now, id) = (NOW + self.ahead, silence["id"].clone());
                let remaining = instant(&silence["endsAt"]).unwrap() - now;
                silence["updatedAt"] = rfc_3339(now).into();
                // It is over by the time that anybody looks.
                if remaining < 3_000 {
                    silence["status"]["state"] = "expired".into();
                }
                match self
                    .silences
                    .iter()
                    .position(|old| old["id"] == id && old["status"].is_null())
                {
                    _ if remaining < 0 => {
                        return Ok(Response { status: 400, ..Response::default() });
                    }
                    Some(place) => self.silences[place] = silence,
                    None => {
                        silence["id"] = self.silences.len().to_string().into();
                        self.silences.push(silence);
                    }
                }
            }
            _ => {}
        }
        let date = self.shows_date.then(|| rfc_3339(NOW + self.ahead));
        Ok(Response { date, ..Response::ok(Json::from(self.silences.clone()).to_string()) })
    }

    /// `fates` has one for each request: 0 loses it, 1 loses its reply, 2 delivers it twice.
    fn run(&mut self, key: &str, change: SilenceChange, fates: &mut impl Iterator<Item = u8>) {
        assert_eq!(self.verdict(key, change, fates), Verdict::Done);
    }

    fn verdict(
        &mut self,
        key: &str,
        change: SilenceChange,
        fates: &mut impl Iterator<Item = u8>,
    ) -> Verdict {
        let mut is_repeat = false;
        let (endpoint, mutation) = (
            Endpoint::new("alerts", "http://h/"),
            SilenceMutation { source: "alerts".into(), change },
        );
        loop {
            let (mut request, mut attempt) = mutation.begin(&MutationContext {
                endpoint: &endpoint,
                idempotency_key: key,
                is_repeat,
            });
            let verdict = loop {
                let outcome = match fates.next() {
                    Some(0) => Err(FetchError::Unreachable),
                    Some(1) => self.answer(&request).and(Err(FetchError::CutOff)),
                    Some(2) => self.answer(&request).and_then(|_| self.answer(&request)),
                    _ => self.answer(&request),
                };
                match attempt.next(&endpoint, outcome, WallTime::from_millis(NOW)) {
                    Step::Send(next) => request = next,
                    Step::End(verdict) => break verdict,
                }
            };
            match verdict {
                Verdict::Again(..) => {}
                Verdict::Unknown(..) => is_repeat = true,
                verdict => return verdict,
            }
        }
    }

    /// Of an hour, with no fault.
    fn create(&mut self) -> Silence {
        let (matchers, author, comment) =
            (vec![Matcher::equal("a", "b")], "ada".into(), "Resizing".into());
        let change = SilenceChange::Create { matchers, ends_at: NOW + HOUR, author, comment };
        self.run("k1", change, &mut empty());
        self.active().remove(0)
    }

    fn active(&self) -> Vec<Silence> {
        let all = Silence::list(&self.silences.clone().into()).unwrap();
        all.into_iter().filter(|silence| !silence.is_expired).collect()
    }
}

#[test]
fn a_silence_lasts_as_asked_and_ends_when_asked_whatever_the_browsers_clock_says() {
    for (ahead, shows_date) in
        [-600_000, 600_000].into_iter().flat_map(|by| [(by, true), (by, false)])
    {
        let mut server = Server { ahead, shows_date, refuses_delete: true, ..Server::default() };
        let Silence { id, matchers, ends_at, .. } = server.create();
        assert!((ends_at - (NOW + ahead + HOUR)).abs() < 1_000, "{ahead} {shows_date}");
        server.run("k2", SilenceChange::Expire { id, matchers }, &mut empty());
        assert_eq!(server.active(), [], "{ahead} {shows_date}");
    }
}

#[test]
fn a_silence_that_a_colleague_has_narrowed_is_left_as_they_made_it() {
    for keeps_id in [false, true] {
        let mut server = Server::default();
        let Silence { id, matchers, .. } = server.create();
        let mut narrow = server.silences[0].clone();
        narrow["matchers"] = json!([Matcher::equal("a", "b"), Matcher::equal("c", "d")]);
        server.silences[0]["status"]["state"] = "expired".into();
        if keeps_id {
            server.silences.clear()
        } else {
            narrow["id"] = "new".into()
        }
        server.silences.push(narrow);
        let before = server.silences.clone();
        let extend = SilenceChange::Extend {
            id: id.clone(),
            ends_at: NOW + 2 * HOUR,
            from: None,
            matchers: matchers.clone(),
        };
        for change in [extend, SilenceChange::Expire { id, matchers }] {
            assert!(matches!(server.verdict("k2", change, &mut empty()), Verdict::Refused(_)));
            assert_eq!(server.silences, before);
        }
    }
}

#[test]
fn a_silence_whose_end_has_been_moved_is_not_extended() {
    let mut server = Server::default();
    let Silence { id, matchers, .. } = server.create();
    let (from, ends_at) = (Some(NOW + 24 * HOUR), NOW + 25 * HOUR);
    let extend = SilenceChange::Extend { id, ends_at, from, matchers };
    assert!(matches!(server.verdict("k2", extend, &mut empty()), Verdict::Refused(_)));
    assert_eq!(server.active()[0].ends_at, NOW + HOUR);
}

#[test]
fn extending_keeps_what_others_have_added_and_never_shortens() {
    let mut server = Server::default();
    let Silence { id, matchers, .. } = server.create();
    server.silences[0]["comment"] = "Resizing [lookout:k1] see OPS-7 [lookout:k9] ask Grace".into();
    server.silences[0]["annotations"] = json!({ "ticket": "OPS-7" });
    server.run(
        "k2",
        SilenceChange::Extend { id, ends_at: NOW + HOUR / 2, from: None, matchers },
        &mut empty(),
    );
    let extended = server.active().remove(0);
    assert_eq!(
        (&*extended.reason(), extended.ends_at),
        ("Resizing see OPS-7 ask Grace", NOW + HOUR)
    );
    assert_eq!(server.silences[0]["annotations"]["ticket"], "OPS-7");
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn any_matcher_is_read_back_as_it_is_written(value in r#"[a-z ,"\\\n{}=~é]{0,12}"#) {
        let matcher = Matcher::equal("label", &value);
        prop_assert_eq!(Filter::parse(&matcher.to_string()).unwrap().matchers(), [matcher]);
    }

    #[test]
    fn no_filter_causes_a_panic(text in r#"[a=!~,"\\{}( é]{0,12}"#) {
        _ = Filter::parse(&text).map(|filter| filter.matches(&Labels::default()));
    }

    #[test]
    fn each_change_leaves_one_silence_whatever_is_lost_or_repeated(
        fates in prop::collection::vec(0_u8..5, 0..24),
        refuses_delete: bool,
    ) {
        let (mut server, fates) = (Server { refuses_delete, ..Server::default() }, &mut fates.into_iter());
        let (matchers, author, comment) = (vec![Matcher::equal("a", "b")], "ada".into(), "Resizing".into());
        server.run("k1", SilenceChange::Create { matchers, ends_at: NOW + 3_600_000, author, comment }, fates);
        prop_assert_eq!(server.active().len(), 1);

        let (id, ends_at) = (server.active().remove(0).id, NOW + 7_200_000);
        server.run("k2", SilenceChange::Extend { id, ends_at, from: Some(NOW + HOUR), matchers: vec![] }, fates);
        let active = server.active();
        prop_assert_eq!(active.len(), 1);
        prop_assert_eq!((active[0].ends_at, active[0].reason()), (ends_at, "Resizing".into()));

        server.run("k3", SilenceChange::Expire { id: active[0].id.clone(), matchers: vec![] }, fates);
        prop_assert_eq!(server.active(), []);
    }
}
