//! The platform's own regular expressions: the browser's, or a crate's where there is no browser.

pub use platform::*;

#[cfg(target_arch = "wasm32")]
mod platform {
    use js_sys::JsString;
    use wasm_bindgen::prelude::*;

    // In js-sys the constructor does not catch the error of a bad pattern, and `test` cannot take
    // half of a surrogate pair.
    #[wasm_bindgen]
    extern "C" {
        #[derive(Debug)]
        pub type Regex;
        #[wasm_bindgen(catch, js_name = RegExp)]
        fn try_new(body: &str, flags: &str) -> Result<Regex, JsValue>;
        #[wasm_bindgen(method)]
        fn test(this: &Regex, text: &JsString) -> bool;
    }

    pub fn compile(body: &str, flags: &str) -> Option<Regex> {
        try_new(body, flags).ok()
    }

    pub fn matches(regex: &Regex, character: u32) -> bool {
        JsString::from_code_point1(character).is_ok_and(|text| regex.test(&text))
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod platform {
    pub use regress::Regex;

    pub fn compile(body: &str, flags: &str) -> Option<Regex> {
        Regex::with_flags(body, flags).ok()
    }

    pub fn matches(regex: &Regex, character: u32) -> bool {
        let character = char::from_u32(character).unwrap_or(char::REPLACEMENT_CHARACTER);
        regex.find(character.encode_utf8(&mut [0; 4])).is_some()
    }
}
