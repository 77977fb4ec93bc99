//! Closed sets of words that people type, in any letter case.

/// The known word that `typed` most likely meant.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Bounded, since the distance costs the product of both lengths.
    let typed: String = typed.to_ascii_lowercase().chars().take(64).collect();
    known.into_iter().min_by_key(|word| strsim::osa_distance(&typed, word))
}

/// Declares an enum that is read from, and written as, one word for each variant.
macro_rules! keyword {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String", into = "&str")]
        $vis enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl From<$name> for &'static str {
            fn from(keyword: $name) -> Self {
                keyword.word()
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(typed: String) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|known| known.word().eq_ignore_ascii_case(&typed));
                found.copied().ok_or_else(|| {
                    format!("\"{typed}\" is not one of {}", [$($word),+].join(", "))
                })
            }
        }

        #[cfg(all(test, not(target_arch = "wasm32")))]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "enum": [$($word),+] })
            }
        }
    };
}

pub(crate) use keyword;
