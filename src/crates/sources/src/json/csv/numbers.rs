//! The numbers of a CSV file, whichever mark they have for decimals.

use serde_json::{Number, Value as Json};

/// What the cells of one column have shown.
#[derive(Clone, Copy, Default)]
pub(super) struct Decimals {
    /// `10,5` or `1.250,50`
    has_comma: bool,
    /// `10.5`
    has_point: bool,
    /// `1.250`
    is_in_doubt: bool,
}

impl Decimals {
    pub fn note(&mut self, text: &str) {
        match (text.split_once(','), text.split_once('.')) {
            (Some((whole, decimals)), _) => {
                self.has_comma |= (decimals.len() != 3 || whole.contains('.'))
                    && with_decimal_comma(text).is_some()
            }
            (None, Some((whole, decimals))) if text.parse::<Number>().is_ok() => {
                let whole = whole.trim_start_matches('-');
                let may_be_grouped = decimals.len() == 3 && whole.len() <= 3 && whole != "0";
                (self.has_point, self.is_in_doubt) =
                    (self.has_point || !may_be_grouped, self.is_in_doubt || may_be_grouped);
            }
            _ => {}
        }
    }

    /// For each column, whether it has decimal commas; and one for which nothing in the file tells.
    pub fn decide(columns: &[Self], separator: u8) -> (Vec<bool>, Option<usize>) {
        let (commas, points) =
            (columns.iter().any(|it| it.has_comma), columns.iter().any(|it| it.has_point));
        // Where commas separate, "8,10" may be a list, and says nothing of other columns.
        let are_all_commas = commas && separator != b',';
        let has_comma = |column: &Self| column.has_comma || (are_all_commas && !column.has_point);
        // Semicolons are the separator where decimals have commas.
        let may_have_commas = commas || (separator == b';' && !points);
        let doubtful = (columns.iter())
            .position(|it| it.is_in_doubt && may_have_commas && !it.has_point && !has_comma(it));
        (columns.iter().map(has_comma).collect(), doubtful)
    }
}

fn with_decimal_comma(text: &str) -> Option<Number> {
    let (whole, decimals) =
        text.split_once(',').map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    let is_grouped = whole.split('.').skip(1).all(|group| group.len() == 3);
    let plain =
        whole.replace('.', "") + &decimals.map(|digits| format!(".{digits}")).unwrap_or_default();
    plain.parse().ok().filter(|_| is_grouped)
}

/// A number where JSON would write it so, which leaves `007` and `1e5` as text.
pub(super) fn cell(text: &str, has_decimal_comma: bool) -> Json {
    let local = has_decimal_comma.then(|| with_decimal_comma(text)).flatten();
    match local.or_else(|| text.parse().ok()) {
        _ if text.is_empty() => Json::Null,
        Some(number) if !text.contains(['e', 'E']) => Json::Number(number),
        _ => text.into(),
    }
}
