// The app's BroadcastChannel, as any page of its origin can reach it.

import { SHARED_NAME } from "./database.js";

/** The messages of one `kind` that `tab` has posted, as text. It needs `withChannelWatched`. */
export async function postedBy(tab, kind) {
  const posted = await tab.evaluate(() => window.posted);
  return posted.map((message) => [message].flat()[0]).filter((text) => kind in JSON.parse(text).message);
}

/** Posts each of `messages` to all tabs of the app. */
export function broadcast(tab, messages) {
  const post = (name, messages) => {
    const channel = new BroadcastChannel(name);
    for (const message of messages) channel.postMessage(message);
  };
  return tab.evaluate(post, SHARED_NAME, messages);
}
