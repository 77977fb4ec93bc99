//! Numbers as people write them: with a currency, a percent sign, or groups of digits.

const CURRENCIES: [char; 8] = ['$', '£', '¥', '€', '₹', '₩', '₽', '₺'];
/// With these, a comma groups thousands and a point starts the decimals.
const POINT_CURRENCIES: [&str; 3] = ["$", "£", "¥"];
const MINUS_SIGNS: [char; 2] = ['-', '−'];

/// The parts of a text such as `-$1,250.50`.
struct Written<'a> {
    is_negative: bool,
    /// A currency, a percent sign, or nothing.
    affix: &'a str,
    digits: &'a str,
}

fn is_separator(c: char) -> bool {
    matches!(c, '.' | ',' | '\'' | '’' | '_') || c.is_whitespace()
}

impl<'a> Written<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let start = text.find(|c: char| c.is_ascii_digit() || c.is_alphabetic())?;
        let end = text.rfind(|c: char| c.is_ascii_digit()).filter(|end| *end >= start)? + 1;
        let (before, digits, after) = (&text[..start], &text[start..end], &text[end..]);
        let is_affix = |c: char| c == '%' || CURRENCIES.contains(&c);
        let mut affixes = text.matches(is_affix);
        let affix = affixes.next().unwrap_or_default();
        let marks = |part: &'a str| part.chars().filter(|c| !is_affix(*c) && !c.is_whitespace());
        let is_negative = match marks(before).chain(['0']).chain(marks(after)).collect::<Vec<_>>()[..]
        {
            ['0'] | ['+', '0'] => false,
            [sign, '0'] if MINUS_SIGNS.contains(&sign) => true,
            // As accounts write a loss. `(3)` is more often a count.
            ['(', '0', ')'] if !affix.is_empty() || digits.contains(['.', ',']) => true,
            _ => return None,
        };
        let is_sound = digits.chars().all(|c| c.is_ascii_digit() || is_separator(c));
        (is_sound && affixes.next().is_none()).then_some(Self { is_negative, affix, digits })
    }

    /// Nothing, if it could be two numbers or is none.
    fn number(&self) -> Option<f64> {
        let Self { affix, digits, .. } = *self;
        let separators: Vec<char> = digits.chars().filter(|c| is_separator(*c)).collect();
        let ends_in_three = digits.rsplit(is_separator).next()?.len() == 3;
        let has_decimals = match separators[..] {
            [] => false,
            ['.'] if affix == "€" && ends_in_three => return None,
            ['.'] => true,
            [','] if !ends_in_three && !affix.is_empty() => true,
            [','] if POINT_CURRENCIES.contains(&affix) => false,
            [','] => return None,
            [first, .., last @ ('.' | ',')] if first != last => true,
            // Bare digits with points or spaces between are also versions, addresses and phones.
            [first, ..] if first == ',' || !affix.is_empty() => false,
            _ => return None,
        };
        let (whole, decimals) =
            if has_decimals { digits.rsplit_once(is_separator)? } else { (digits, "0") };
        let groups: Vec<&str> = whole.split(separators.first().copied().unwrap_or(' ')).collect();
        let is_grouped = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
        let size: f64 = format!("{}.{decimals}", groups.concat()).parse().ok()?;
        (groups.len() == 1 || is_grouped).then_some(if self.is_negative { -size } else { size })
    }
}

/// As programs write it.
pub(super) fn plain_number(text: &str) -> Option<f64> {
    match text.trim() {
        "+Inf" => Some(f64::INFINITY),
        "-Inf" => Some(f64::NEG_INFINITY),
        // Rust also reads "nan" and "infinity", which here are words.
        text => text.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

pub(super) fn read_number(text: &str) -> Option<f64> {
    plain_number(text).or_else(|| Written::of(text)?.number().filter(|number| number.is_finite()))
}

/// Whether it is meant as one, even if it cannot be read: `1,000` is a thousand in one country and
/// one in another.
pub fn looks_like_number(text: &str) -> bool {
    let is_meant = |Written { affix, digits, .. }| {
        !affix.is_empty() || digits.contains(|c| c != '.' && is_separator(c))
    };
    read_number(text).is_some() || Written::of(text).is_some_and(is_meant)
}

/// Its currency or its percent sign.
pub(super) fn affix_of(text: &str) -> Option<&str> {
    Written::of(text).map(|written| written.affix).filter(|affix| !affix.is_empty())
}

pub(super) fn has_decimal_comma(text: &str) -> bool {
    let ends_so = |Written { digits, .. }| {
        digits.rsplit_once(',').is_some_and(|(whole, end)| {
            !end.contains('.') && (end.len() != 3 || whole.contains('.'))
        })
    };
    Written::of(text).is_some_and(ends_so)
}

/// Such as `1.000`.
pub(super) fn could_be_thousands(text: &str) -> bool {
    let ends_so = |Written { digits, .. }| {
        digits.rsplit_once('.').is_some_and(|(_, end)| end.len() == 3 && !end.contains(','))
    };
    Written::of(text).is_some_and(ends_so)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spelling_that_can_mean_one_number_is_read() {
        for (text, number) in [
            ("$1,250.50", 1250.5),
            ("-$1,250", -1250.0),
            ("$-0.125", -0.125),
            ("1.250,50 €", 1250.5),
            ("1\u{202f}250,5", 1250.5),
            ("1'250.50", 1250.5),
            ("1,250,000", 1_250_000.0),
            ("12.5%", 12.5),
            ("12,5 %", 12.5),
            ("−5", -5.0),
            ("(5.00)", -5.0),
            ("($5)", -5.0),
        ] {
            assert_eq!(read_number(text), Some(number), "{text}");
        }
    }

    #[test]
    fn one_that_can_mean_two_is_not() {
        for text in ["1,000", "12,5", "€1.250", "1 000", "1,25,0", "1,250 €", "$1.2.3"] {
            assert_eq!((read_number(text), looks_like_number(text)), (None, true), "{text}");
        }
    }

    #[test]
    fn versions_addresses_dates_and_words_are_no_numbers() {
        for text in
            ["4.12.0", "192.168.100.200", "2026-01-31", "A-1", "(3)", "5 GB", "$", "", "$5%"]
        {
            assert!(!looks_like_number(text), "{text}");
        }
    }
}
