//! Reads the samples of a large range in a Worker. The page reads until that has started, so a
//! Worker that never does costs nothing but time.

mod worker;

use lookout_sources::prometheus::{SampleReader, sample_reader};
use worker::SampleWorker;
pub use worker::serve;
use yew_leader::{BodyFuture, BodyReader, Request};

/// Less than this is read before a Worker would have started.
const LARGE_BYTES: usize = 4 << 20;

pub fn read_in_worker(request: &mut Request) {
    request.body_reader.get_or_insert(|request| {
        let own = sample_reader(request)?;
        Some(Box::new(Reader { own, stage: Stage::Small { length: 0 } }))
    });
}

struct Reader {
    own: SampleReader,
    stage: Stage,
}

enum Stage {
    Small { length: usize },
    Starting(Option<SampleWorker>),
    HandedOver(SampleWorker),
}

impl BodyReader for Reader {
    fn push(&mut self, bytes: &[u8]) {
        match &mut self.stage {
            Stage::Small { length } => {
                self.own.push(bytes);
                *length += bytes.len();
                if *length > LARGE_BYTES {
                    self.stage = Stage::Starting(SampleWorker::start());
                }
            }
            Stage::Starting(worker) if worker.as_ref().is_some_and(SampleWorker::is_ready) => {
                if let Some((handover, remainder)) = self.own.read_to_handover(bytes)
                    && let Some(worker) = worker.take()
                {
                    worker.begin(handover);
                    worker.push(remainder);
                    self.stage = Stage::HandedOver(worker);
                }
            }
            Stage::Starting(_) => self.own.push(bytes),
            Stage::HandedOver(worker) => worker.push(bytes),
        }
    }

    fn finish(self: Box<Self>) -> BodyFuture {
        let Self { mut own, stage } = *self;
        Box::pin(async move {
            if let Stage::HandedOver(worker) = stage {
                own.append(worker.finish().await?);
            }
            Ok(own.into_body())
        })
    }
}
