//! The parameters of an address.

use std::fmt;

/// Names and values in the order written. A name may come several times, or without a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(Vec<(String, String)>);

impl Params {
    /// Reads what follows the `?`.
    pub fn parse(query: &str) -> Self {
        Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn all(&self, name: &str) -> Vec<String> {
        let pairs = self.0.iter().filter(|(known, _)| known == name);
        pairs.map(|(_, value)| value.clone()).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// With these in place of the values that `name` had.
    pub fn with(mut self, name: &str, values: &[&str]) -> Self {
        self.0.retain(|(known, _)| known != name);
        self.0.extend(values.iter().map(|value| (name.into(), (*value).into())));
        self
    }

    pub fn without(self, name: &str) -> Self {
        self.with(name, &[])
    }

    pub fn only(mut self, is_kept: &dyn Fn(&str) -> bool) -> Self {
        self.0.retain(|(name, _)| is_kept(name));
        self
    }
}

impl fmt::Display for Params {
    /// With the `?`, unless there is none.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut query = form_urlencoded::Serializer::new(String::new());
        for (name, value) in &self.0 {
            match value.is_empty() {
                true => query.append_key_only(name),
                false => query.append_pair(name, value),
            };
        }
        write!(f, "{}{}", if self.0.is_empty() { "" } else { "?" }, query.finish())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn it_reads_what_grafana_writes() {
        let params = Params::parse("from=now-1d%2Fd&var-job=a+b&var-job=c%2Bd&kiosk");
        assert_eq!(params.get("from"), Some("now-1d/d"));
        assert_eq!(params.all("var-job"), ["a b", "c+d"]);
        assert_eq!((params.get("kiosk"), params.get("to")), (Some(""), None));
    }

    proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn any_value_comes_back_from_an_address(name in ".+", first in ".*", second in ".*") {
            let params = Params::default().with(&name, &[&first, &second]);
            prop_assert_eq!(Params::parse(&params.to_string()[1..]), params);
        }
    }
}
