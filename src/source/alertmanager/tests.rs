use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::{
    model::{Labels, Source},
    source::{Errand, Failure, Method, Request, Response, Step, Verdict},
};

const NOW: Millis = 1_767_225_600_000;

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
}

impl Server {
    fn answer(&mut self, request: &Request) -> Result<Response, Failure> {
        let mut expire = |id: &str| {
            let silences = self.silences.iter_mut().filter(|silence| silence["id"] == id);
            silences.for_each(|silence| silence["status"]["state"] = "expired".into());
        };
        match (request.method, &request.body) {
            (Method::Delete, _) if self.refuses_delete => return Err(Failure::Cors),
            (Method::Delete, _) => expire(request.url.rsplit('/').next().unwrap()),
            (_, Some(body)) => {
                let mut silence: Json = serde_json::from_str(body).unwrap();
                // An edit may expire the silence and make another.
                expire(silence["id"].as_str().unwrap());
                if instant(&silence["endsAt"]).unwrap() > NOW + 60_000 {
                    silence["id"] = self.silences.len().to_string().into();
                    self.silences.push(silence);
                }
            }
            _ => {}
        }
        Ok(Response::ok(Json::from(self.silences.clone()).to_string()))
    }

    /// `fates` has one for each request: 0 loses it, 1 loses its reply, 2 delivers it twice.
    fn run(&mut self, key: &str, change: SilenceChange, fates: &mut impl Iterator<Item = u8>) {
        let (source, errand) = (Source::json("alerts", "http://h/"), Errand::Silence(change));
        loop {
            let (mut attempt, mut request) = errand.begin(&source, key);
            let verdict = loop {
                let outcome = match fates.next() {
                    Some(0) => Err(Failure::Unreachable),
                    Some(1) => self.answer(&request).and(Err(Failure::CutOff)),
                    Some(2) => self.answer(&request).and_then(|_| self.answer(&request)),
                    _ => self.answer(&request),
                };
                match attempt.next(&source, outcome, NOW) {
                    Step::Send(next) => request = next,
                    Step::End(verdict) => break verdict,
                }
            };
            if !matches!(verdict, Verdict::Again(..)) {
                return assert_eq!(verdict, Verdict::Done);
            }
        }
    }

    fn active(&self) -> Vec<Silence> {
        let all = Silence::list(&self.silences.clone().into()).unwrap();
        all.into_iter().filter(|silence| !silence.is_expired).collect()
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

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
        server.run("k2", SilenceChange::Extend { id, ends_at }, fates);
        let active = server.active();
        prop_assert_eq!(active.len(), 1);
        prop_assert_eq!((active[0].ends_at, active[0].reason()), (ends_at, "Resizing"));

        server.run("k3", SilenceChange::Expire { id: active[0].id.clone() }, fates);
        prop_assert_eq!(server.active(), []);
    }
}
