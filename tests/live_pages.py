"""A reader at a browser: serves pages on loopback, presses the button, and looks at the marks and the panel."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from daemons import wait_for

_MARKS = """(name) => [window, ...Array.from({length: frames.length}, (_, n) => frames[n])].flatMap((view) => {
  try {
    const named = [...view.CSS.highlights].filter(([key]) => key.includes(name));
    return named.flatMap(([, ranges]) => [...ranges].map(String));
  } catch { return []; }
})"""


class _Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content, headers = self.server.pages.get(self.path, (b"", {}))
        self.send_response(200 if content else 404)
        for name, value in {"Content-Type": "text/html", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serve_pages():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Pages) as server:
        server.pages, server.asked = {}, []
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def marks(tab, name="greenlens"):
    """The text under each mark, in the page and its frames, sorted."""
    return sorted(tab.evaluate(_MARKS, name))


def text_of(tab, css="body"):
    return tab.evaluate("(css) => document.querySelector(css)?.innerText ?? ''", css)


def eventually(look, expected):
    """Waits until `look()` gives `expected`, and shows the difference if it never does."""
    try:
        wait_for(lambda: look() == expected, 40)
    except AssertionError:
        assert (found := look()) == expected, found


class Reader:
    def __init__(self, browser, daemon, server):
        self.browser, self.daemon, self.server = browser, daemon, server
        self._tabs = []
        self._own = browser.open_own("options/options.html")

    def serve(self, content, *, host="127.0.0.1", headers=None):
        """The address of a new page. A string is a body, and bytes are a whole file."""
        if isinstance(content, str):
            content = f"<!doctype html><html lang=en><meta charset=utf-8><title>Shop</title><body>{content}".encode()
        path = f"/{len(self.server.pages)}"
        self.server.pages[path] = (content, headers or {})
        return f"http://{host}:{self.server.server_port}{path}"

    def open(self, content, **options):
        url = self.serve(content, **options)
        self._tabs.append(tab := self.browser.open(url))
        if options.get("host", "127.0.0.1") == "127.0.0.1":
            tab.id = wait_for(lambda: next((each["id"] for each in self.tabs() if each.get("url") == url), None))
        return tab

    def open_own(self, path):
        self._tabs.append(tab := self.browser.open_own(path))
        return tab

    def check(self, content, **options):
        self.browser.press_button(tab := self.open(content, **options))
        self.settled(tab)
        tab.front()
        return tab

    def extension(self, function, *arguments):
        """Runs with the extension's own rights."""
        return self._own.evaluate(function, *arguments)

    def tabs(self):
        return self.extension("() => chrome.tabs.query({})")

    def state(self, tab):
        return self.extension("(id) => chrome.tabs.sendMessage(id, {kind: 'state'}).catch(() => ({}))", tab.id)

    def settled(self, tab):
        wait_for(lambda: (state := self.state(tab)).get("status") in ("done", "pdf") or state.get("problem"))

    def badge(self, tab):
        return self.extension("(tabId) => chrome.action.getBadgeText({tabId})", tab.id)

    def panel(self, tab):
        return self.open_own(f"panel/panel.html?tab={tab.id}")

    def close(self, tab):
        self._tabs.remove(tab)
        tab.close()

    def close_tabs(self):
        while self._tabs:
            self._tabs.pop().close()
