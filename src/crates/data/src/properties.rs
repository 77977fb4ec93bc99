//! The small parsers of this layer, on text that is nearly right and on any text at all.

use proptest::prelude::*;

use crate::{
    labels::Labels,
    pattern::Pattern,
    selector::Selector,
    style::Color,
    time::{Duration, parse_instant},
    unit::Unit,
};

fn near(alphabet: &'static str) -> impl Strategy<Value = String> {
    prop_oneof![4 => alphabet, 1 => ".{0,24}"]
}

proptest! {
    #![proptest_config(lookout_testing::seeded())]

    #[test]
    fn a_duration_is_bounded_and_reads_back_as_written(text in near("([-0-9.]{0,12} ?(ms|[smhdwyeµ])){0,3}")) {
        if let Ok(duration) = text.parse::<Duration>() {
            prop_assert!((Duration(0)..=Duration::MAX).contains(&duration));
            prop_assert_eq!(duration.to_string().parse(), Ok(duration));
        }
    }

    #[test]
    fn an_instant_is_one_that_a_browser_can_hold(
        text in near("-?[0-9]{1,22}|[0-9]{4}-[01][0-9]-[0-3][0-9][T é]?[0-2][0-9]:[0-6][0-9][0-9:.]{0,5}[-+Zé ]?[0-9:é]{0,5}"),
    ) {
        prop_assert!(parse_instant(&text.as_str().into()).is_none_or(|time| time.abs() <= 8_640_000_000_000_000));
    }

    #[test]
    fn a_colour_cannot_leave_its_place_in_a_style(text in near("#[0-9a-fé;]{0,9}|(red|Blue)[;)]?")) {
        if let Ok(color) = Color::try_from(text) {
            prop_assert!(color.css().chars().all(|c| c.is_ascii_alphanumeric() || "#()-".contains(c)));
        }
    }

    #[test]
    fn a_selector_runs_or_is_named_in_its_refusal(text in near(r"\$(\.\.?[aé*]|\[(-?[0-9]{1,20}:?){1,3}\]|\[\?@|[\]'()<]){0,6}")) {
        match Selector::try_from(text.clone()) {
            Ok(selector) => _ = selector.find(&serde_json::json!({ "a": [1, { "é": [] }] })),
            Err(cause) => prop_assert!(cause.contains(&text), "{cause}"),
        }
    }

    #[test]
    fn any_unit_writes_any_number(
        name in near("bytes|ms|short|percentunit|prefix:.?|suffix:.?"),
        number in prop::num::f64::ANY,
        decimals in prop::option::of(0..=12_u8),
    ) {
        let (digits, _) = Unit::named(&name).format(number, decimals);
        prop_assert!(!digits.is_empty());
        prop_assert_eq!(digits == "NaN", number.is_nan());
    }

    #[test]
    fn a_legend_never_reads_a_label_as_a_template(template in near(r"(\{\{|\}\}|\{|job|é| ){0,8}")) {
        let fill = |job: &str| Labels::from_iter([("job".into(), job.into())]).fill(&template, "");
        let marker = "a value that no template holds";
        prop_assert_eq!(fill("{{job}}"), fill(marker).replace(marker, "{{job}}"));
    }

    #[test]
    fn a_pattern_is_read_or_is_named_in_its_refusal(text in near(r"/?(\(\?<n>|[aé.*+|()\[\]{}\\$^]){0,8}(/[gix]{0,2})?")) {
        if let Err(cause) = Pattern::try_from(text.clone()) {
            prop_assert!(cause.contains(&text), "{cause}");
        }
    }
}
