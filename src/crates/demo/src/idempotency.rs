//! What a server does with `Idempotency-Key`, so that an action sent twice has one effect.
//!
//! The first request with a key has its effect, and its reply is kept. A repeat gets that reply
//! again. A real server keeps both in the transaction of the effect, so that they outlast a crash.

use indexmap::IndexMap;

use super::reply::Reply;

const KEPT_KEYS: usize = 10_000;

#[derive(Default)]
pub struct ReplyCache {
    replies: IndexMap<String, Reply>,
}

impl ReplyCache {
    /// Taking `&mut self` makes a repeat that overtakes the first request wait for its reply.
    pub fn once(&mut self, key: &str, effect: impl FnOnce() -> Reply) -> Reply {
        let reply = self.replies.entry(key.into()).or_insert_with(effect).clone();
        if self.replies.len() > KEPT_KEYS {
            self.replies.shift_remove_index(0);
        }
        reply
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_gets_the_first_reply_and_has_no_effect() {
        let (mut replies_by_key, mut effects) = (ReplyCache::default(), 0);
        let mut send = |key| {
            let effect = || {
                effects += 1;
                Reply::new(200, [effects])
            };
            replies_by_key.once(key, effect).body
        };
        assert_eq!([send("a"), send("b"), send("a")], [[1], [2], [1]]);
        assert_eq!(effects, 2);
    }

    #[test]
    fn the_oldest_key_is_the_one_forgotten() {
        let mut replies_by_key = ReplyCache::default();
        for key in 0..=KEPT_KEYS {
            replies_by_key.once(&key.to_string(), Reply::not_found);
        }
        assert_eq!(replies_by_key.replies.len(), KEPT_KEYS);
        assert_eq!(replies_by_key.replies.keys().next().unwrap(), "1");
    }
}
