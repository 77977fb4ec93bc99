//! The parameters of an address.

use std::fmt;

use super::{percent_decode, percent_encode};

/// Names and values in the order written. A name may come several times, or without a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(Vec<(String, String)>);

impl Params {
    /// Reads what follows the `?`.
    pub fn parse(query: &str) -> Self {
        let decode = |text: &str| percent_decode(&text.replace('+', " "));
        let pairs = query.split('&').filter(|pair| !pair.is_empty());
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        Self(pairs.map(|(name, value)| (decode(name), decode(value))).collect())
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
        for (index, (name, value)) in self.0.iter().enumerate() {
            let (before, between) =
                (if index == 0 { "?" } else { "&" }, if value.is_empty() { "" } else { "=" });
            write!(f, "{before}{}{between}{}", percent_encode(name), percent_encode(value))?;
        }
        Ok(())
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
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_value_comes_back_from_an_address(name in ".+", first in ".*", second in ".*") {
            let params = Params::default().with(&name, &[&first, &second]);
            prop_assert_eq!(Params::parse(&params.to_string()[1..]), params);
        }
    }
}
