//! Templates with `{{key}}` in them.

/// Replaces each `{{key}}` that has a value. What is put in is not searched again.
pub fn fill_braces(template: &str, value_of: &mut dyn FnMut(&str) -> Option<String>) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, tail)) = rest.split_once("{{")
        && let Some((key, after)) = tail.split_once("}}")
    {
        filled
            .extend([before, &value_of(key.trim()).unwrap_or_else(|| ["{{", key, "}}"].concat())]);
        rest = after;
    }
    filled + rest
}

/// The key of each `{{key}}`.
pub fn placeholders(template: &str) -> Vec<String> {
    let mut keys = Vec::new();
    fill_braces(template, &mut |key| {
        keys.push(key.to_owned());
        None
    });
    keys
}
