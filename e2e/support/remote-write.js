// Prometheus's remote-write format: the one way in for samples of any age that both servers have.

import protobuf from "protobufjs";
import snappy from "snappyjs";

const WriteRequest = protobuf
  .parse(
    `syntax = "proto3";
    message WriteRequest { repeated Series series = 1; }
    message Series { repeated Label labels = 1; repeated Sample samples = 2; repeated Exemplar exemplars = 3; repeated Histogram histograms = 4; }
    message Label { string name = 1; string value = 2; }
    message Sample { double value = 1; int64 time = 2; }
    message Exemplar { repeated Label labels = 1; double value = 2; int64 time = 3; }
    message Span { sint32 offset = 1; uint32 length = 2; }
    message Histogram { double count = 2; double sum = 3; repeated Span spans = 11; repeated double counts = 13; int64 time = 15; }`,
  )
  .root.lookupType("WriteRequest");

/** Keeps a request well under the size that either server accepts. */
const SAMPLES_PER_REQUEST = 200_000;

/**
 * Sends `[{ labels, samples, exemplars }]` to the server at `url`. A sample is `[seconds, value]`, and an
 * exemplar also has labels. A list of counts as a value is a native histogram, with buckets up to 1, 2, 4 and so on.
 */
export async function remoteWrite(url, series) {
  let batch = [];
  let size = 0;
  for (const one of series) {
    batch.push(one);
    size += one.samples.length;
    if (size < SAMPLES_PER_REQUEST) continue;
    await send(url, batch);
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) await send(url, batch);
}

async function send(url, series) {
  const message = WriteRequest.encode({ series: series.map(onTheWire) }).finish();
  const response = await fetch(`${url}/api/v1/write`, {
    method: "POST",
    headers: { "Content-Type": "application/x-protobuf", "Content-Encoding": "snappy" },
    body: snappy.compress(message),
  });
  if (!response.ok) throw new Error(`${url} refused the samples: ${await response.text()}`);
}

function onTheWire({ labels, samples, exemplars = [] }) {
  const pairs = (labels) => Object.keys(labels).sort().map((name) => ({ name, value: labels[name] }));
  const timed = ([seconds, value]) => ({ time: Math.round(seconds * 1000), value });
  const histogram = ({ time, value: counts }) => ({ time, counts, count: counts.reduce((a, b) => a + b), spans: [{ length: counts.length }] });
  return {
    labels: pairs(labels),
    exemplars: exemplars.map((exemplar) => ({ ...timed(exemplar), labels: pairs(exemplar[2]) })),
    ...(Array.isArray(samples[0]?.[1]) ? { histograms: samples.map(timed).map(histogram) } : { samples: samples.map(timed) }),
  };
}
