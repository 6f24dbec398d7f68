/** The user's choices, kept in the browser. */

/** @import { Region } from "./protocol.js" */

/**
 * @typedef {object} Settings
 * @property {Region} region Whose rules a finding cites.
 * @property {string[]} sites Host names that are checked without asking.
 * @property {boolean} allSites
 */

/** @type {Record<Region, string>} */
export const REGIONS = { EU: "European Union", UK: "United Kingdom", US: "United States" };

export const ALL_SITES = ["http://*/*", "https://*/*"];

/** @param {string} host */
export const siteOrigins = (host) => [`http://${host}/*`, `https://${host}/*`];

/**
 * @param {string} locale A language tag such as "en-GB".
 * @returns {Region}
 */
export function regionOf(locale) {
  const country = new Intl.Locale(locale).region;
  if (country === "US") return "US";
  return country === "GB" ? "UK" : "EU";
}

/** @returns {Promise<Settings>} */
export function getSettings() {
  return chrome.storage.local.get({ region: regionOf(navigator.language), sites: [], allSites: false });
}

/** @param {Partial<Settings>} changes */
export const setSettings = (changes) => chrome.storage.local.set(changes);

export const getRegion = async () => (await getSettings()).region;

/**
 * Turn automatic checks on or off for a host. Call it first in a click handler: it may ask for access.
 *
 * @param {string} host
 * @param {boolean} on
 */
export async function setAlwaysCheck(host, on) {
  const origins = siteOrigins(host);
  if (on && !(await chrome.permissions.request({ origins }))) return;
  const others = (await getSettings()).sites.filter((site) => site !== host);
  await setSettings({ sites: on ? [...others, host].sort() : others });
  // Loopback is how the daemon is reached, so that access stays.
  if (!on && host !== "127.0.0.1") await chrome.permissions.remove({ origins });
}
