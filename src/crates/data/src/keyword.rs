//! Closed sets of words that people type, in any letter case.

/// The derives of an enum whose variants are each one word in a config.
#[macro_export]
macro_rules! keyword {
    ($(#[$meta:meta])* $vis:vis enum $name:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[derive(strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        #[serde(try_from = "String", into = "&str")]
        $(#[$meta])*
        $vis enum $name $variants

        impl $name {
            pub const ALL: &[Self] = strum::VariantArray::VARIANTS;

            pub fn word(self) -> &'static str {
                self.into()
            }

            fn words() -> Vec<&'static str> {
                Self::ALL.iter().map(Into::into).collect()
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": Self::words() })
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(typed: String) -> Result<Self, String> {
                let unknown = |_| format!("\"{typed}\" is not one of {}", Self::words().join(", "));
                typed.parse().map_err(unknown)
            }
        }
    };
}
