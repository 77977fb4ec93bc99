//! Copies text out of the page.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `navigator.clipboard` is missing on plain HTTP; this is not.
    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> bool;
}

/// Whether the browser did.
pub fn copy_selection() -> bool {
    exec_command("copy")
}
