import { request as httpRequest } from "node:http";

/**
 * A reply for `server.route` that passes the request on to `url`, less `prefix`. It adds to the
 * log entry the reply's `status` and its `bytes` on the wire, which is gzip where both ends agree.
 */
export function forwardTo(url, prefix) {
  return (response, entry) => {
    const { method, headers, body } = entry;
    const target = url + entry.url.slice(prefix.length);
    const onward = httpRequest(target, { method, headers, agent: false }, (reply) => {
      Object.assign(entry, { status: reply.statusCode, bytes: 0 });
      reply.on("data", (chunk) => (entry.bytes += chunk.length));
      reply.on("error", () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode, { ...reply.headers, connection: "keep-alive" }));
    });
    onward.on("error", () => (response.headersSent ? response.destroy() : response.writeHead(502).end()));
    response.on("close", () => onward.destroy());
    onward.end(body);
  };
}
