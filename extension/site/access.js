/** The browser's leave to read one host. */

import { siteOrigins } from "../common/settings.js";

/** @param {string} host */
function accessTo(host) {
  // Loopback over http is granted at install, and asking for https as well would raise a needless prompt.
  return { origins: host === "127.0.0.1" ? ["http://127.0.0.1/*"] : siteOrigins(host) };
}

/** @param {string} host */
export const hasAccess = (host) => chrome.permissions.contains(accessTo(host));

/** Access that was granted for this check alone. */
export class Loans {
  /** @type {Set<string>} */
  #origins = new Set();

  /**
   * Call it first in a click handler: after an `await`, the click no longer counts.
   *
   * @param {string} host
   */
  async ask(host) {
    const access = accessTo(host);
    const before = access.origins.map((origin) => chrome.permissions.contains({ origins: [origin] }));
    const granted = await chrome.permissions.request(access);
    for (const [place, origin] of access.origins.entries()) {
      if (granted && !(await before[place])) this.#origins.add(origin);
    }
    return granted;
  }

  /** A grant that stayed would record in the browser's settings which sites were checked. */
  async giveBack() {
    const origins = [...this.#origins];
    this.#origins.clear();
    if (origins.length) await chrome.permissions.remove({ origins });
  }
}
