// A server with users, whose refresh tokens work once.

import { json, status } from "./replies.js";

/** Every token and password starts with it, so that one is easy to find where it must not be. */
export const SECRET = "s3cret";

/** A source's `auth` for an `Authority`. */
export function authOf(type) {
  const user = { path: "me", select: "$.name" };
  return { type, user, refresh_url: "/auth/refresh", logout_url: "/auth/logout" };
}

/** Guards all of `/api/` on `site`, where `value` is the length of the user's name. */
export class Authority {
  #grants = [];

  constructor(site) {
    this.server = site.server;
    site.answer("*", this.guard((to, { user }) => json({ name: user, value: user.length })(to)));
    this.server.route("/auth/refresh", (response, request) => this.refresh(response, request));
    this.server.route("/auth/logout", status(204, { "Set-Cookie": "grant=; Path=/; Max-Age=0" }));
  }

  get refreshes() {
    return this.server.requests.to("/auth/refresh");
  }

  /** Passes a request on to `reply` if it has a live token, and adds its `user` to the log. */
  guard(reply) {
    return (response, request) => {
      const grant = this.#grantIn(request.headers.authorization ?? request.headers.cookie);
      if (!grant?.isLive) return status(401)(response);
      reply(response, Object.assign(request, { user: grant.user }));
    };
  }

  /** Returns what `user` would type into the sign-in form. */
  grant(user) {
    const number = this.#grants.push({ user, isLive: true, isSpent: false }) - 1;
    return { token: `${SECRET}-${number}`, refresh_token: `${SECRET}-refresh-${number}` };
  }

  /** Gives the browser the cookie that a login page would. */
  setCookie(browser, user) {
    const cookie = { name: "grant", value: this.grant(user).token, httpOnly: true };
    return browser.chromium.setCookie({ ...cookie, domain: this.server.host });
  }

  expire() {
    for (const grant of this.#grants) grant.isLive = false;
  }

  revoke() {
    for (const grant of this.#grants) Object.assign(grant, { isLive: false, isSpent: true });
  }

  refresh(response, { parameters, headers }) {
    const grant = this.#grantIn(parameters.refresh_token ?? headers.cookie);
    if (!grant || grant.isSpent) return status(401)(response);
    grant.isSpent = true;
    const { token, refresh_token } = this.grant(grant.user);
    const cookie = { "Set-Cookie": `grant=${token}; Path=/; HttpOnly` };
    if (parameters.refresh_token) json({ access_token: token, refresh_token })(response);
    else status(204, cookie)(response);
  }

  #grantIn(text = "") {
    return this.#grants[text.match(/-(\d+)$/)?.[1]];
  }
}
