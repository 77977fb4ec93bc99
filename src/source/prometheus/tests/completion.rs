use proptest::prelude::*;

use super::{super::Completion, *};

/// The word being typed, and what is asked to complete it.
fn completing(typed: &str) -> Option<String> {
    let completion = Completion::after(typed)?;
    let ask = completion.ask(Window::last(HOUR)).to_string().replace("?now-1h..now", "");
    Some(format!("{} ← {}", completion.word, ask.trim()))
}

#[test]
fn the_place_in_the_expression_decides_what_is_offered() {
    for (typed, expected) in [
        ("sum(rate(http_re", Some("http_re ← label/__name__/values")),
        ("up{job=\"a}\", in", Some("in ← labels up")),
        ("up{job=~\"no", Some("no ← label/job/values up")),
        ("sum by (j", Some("j ← labels")),
        ("rate(x[5m", None),
        ("x * 10", None),
        ("", None),
    ] {
        assert_eq!(completing(typed).as_deref(), expected, "{typed}");
    }
}

#[test]
fn names_that_start_with_the_word_come_first() {
    let names = ["go_load", "Load", "up", "load1"].map(String::from).into_iter();
    assert_eq!(Completion::after("loa").unwrap().among(names), ["Load", "load1", "go_load"]);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn the_word_is_the_end_of_whatever_was_typed(typed in r#"[a1é(){}\[\]"'\\=~, ]{0,14}"#) {
        prop_assert!(Completion::after(&typed).is_none_or(|found| typed.ends_with(found.word)));
    }
}
