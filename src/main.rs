//! A live operations dashboard in which one elected tab polls for all the others.

#[cfg(target_arch = "wasm32")]
mod app;

fn main() {
    #[cfg(target_arch = "wasm32")]
    app::start();
    #[cfg(not(target_arch = "wasm32"))]
    eprintln!("Lookout runs in a browser. Start it with ./dev run");
}
