/** Opens the panel: a side panel in Chrome and a sidebar in Firefox. */

/**
 * Call it before any `await`, or the click no longer counts as the user's.
 *
 * @param {chrome.tabs.Tab} [tab]
 */
export function openPanel(tab) {
  const { sidebarAction } = /** @type {{ sidebarAction?: { open: () => Promise<void> } }} */ (chrome);
  // A click in Chrome's PDF viewer comes with window −1.
  const windowId = tab && tab.windowId >= 0 ? tab.windowId : chrome.windows.WINDOW_ID_CURRENT;
  const opening = sidebarAction ? sidebarAction.open() : chrome.sidePanel.open({ windowId });
  opening.catch(() => {}); // a pop-up window has no panel, and the marks do not need one
}
