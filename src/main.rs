//! The app as a page.

fn main() {
    #[cfg(target_arch = "wasm32")]
    lookout::ui::start();
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("Lookout runs in a browser. Start it with ./dev run");
}
