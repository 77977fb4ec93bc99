// Prometheus's remote-write format: the one way in for samples of any age that both servers have.

import protobuf from "protobufjs";
import snappy from "snappyjs";

const WriteRequest = protobuf
  .parse(
    `syntax = "proto3";
    message WriteRequest { repeated Series series = 1; }
    message Series { repeated Label labels = 1; repeated Sample samples = 2; }
    message Label { string name = 1; string value = 2; }
    message Sample { double value = 1; int64 time = 2; }`,
  )
  .root.lookupType("WriteRequest");

/** Keeps a request well under the size that either server accepts. */
const SAMPLES_PER_REQUEST = 200_000;

/** Sends `[{ labels, samples }]` to the server at `url`. A sample is `[seconds, value]`. */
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

function onTheWire({ labels, samples }) {
  const names = Object.keys(labels).sort();
  return {
    labels: names.map((name) => ({ name, value: labels[name] })),
    samples: samples.map(([seconds, value]) => ({ time: Math.round(seconds * 1000), value })),
  };
}
