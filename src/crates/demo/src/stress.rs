//! The demo's action: keeping one core busy for a moment, which shows in the CPU panels.

use std::{
    hint, thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

const LENGTH: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Stress {
    runs: u64,
}

impl Stress {
    pub fn run(&mut self) {
        self.runs += 1;
        let end = Instant::now() + LENGTH;
        thread::spawn(move || {
            while Instant::now() < end {
                hint::spin_loop();
            }
        });
    }

    pub fn figures(&self) -> Value {
        json!({ "runs": self.runs })
    }
}
