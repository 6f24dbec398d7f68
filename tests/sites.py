"""A small invented clothes shop, served on loopback, that records what it is asked."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HTML = {"Content-Type": "text/html; charset=utf-8"}


def page(title, *paragraphs, links=()):
    menu = "".join(f'<a href="{link}">{link}</a> ' for link in links)
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return 200, HTML, f"<!doctype html><title>{title}</title><nav>{menu}</nav><main>{text}</main>".encode()


def text(content):
    return 200, {"Content-Type": "text/plain"}, content.encode()


def redirect(target):
    return 302, {"Location": target}, b""


def urlset(*urls, tag="urlset"):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return 200, {"Content-Type": "application/xml"}, f'<?xml version="1.0"?><{tag}>{entries}</{tag}>'.encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        with site.lock:
            site.requests.append((self.path, self.headers))
            site.busy += 1
            site.most_at_once = max(site.most_at_once, site.busy)
        answer = site.routes.get(self.path, (404, HTML, b"Not found"))
        status, headers, body = answer() if callable(answer) else answer
        with site.lock:
            site.busy -= 1
        with suppress(ConnectionError):  # the fetcher may have had enough
            self.send_response(status)
            for name, value in {"Content-Length": len(body), "Set-Cookie": "visitor=1; Path=/", **headers}.items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site:
    """`routes` maps a path to (status, headers, body), or to a function that gives them."""

    def __init__(self, routes=()):
        self.routes = dict(routes)
        self.requests = []
        self.lock = threading.Lock()
        self.busy = self.most_at_once = 0
        self.released = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self):
        return [path for path, _ in self.requests]

    def stall(self):
        """A route that does not answer until the test ends."""
        self.released.wait()
        return page("Late")


SHOP_PAGES = {"/", "/sustainability", "/about/", "/repairs", "/shop/jacket", "/shop/jeans", "/only-in-sitemap"}
SHOP_MISSED = {
    "/members": "robots",
    "/backdoor": "robots",
    "/partner": "off-site",
    "/app": "script-only",
    "/gone": "status",
    "/orders": "sign-in",
}


def stock_shop(site, elsewhere):
    """Make `site` a clothes shop, with a link and a redirect to the site `elsewhere`."""
    links = ["/shop/jacket", "/shop/jeans?utm_source=menu", "/shop/jeans", "/repairs", *SHOP_MISSED, "/about"]
    links += ["/sustainability#top", "/cart", "/report.pdf", f"{elsewhere.url}/linked", "mailto:shop@example.com"]
    jeans = page("Straight jeans", "Straight jeans with five pockets, in sizes 26 to 38.", "Machine wash cold.")
    site.routes |= {
        "/robots.txt": text(f"User-agent: *\nDisallow: /members\nSitemap: {site.url}/map.xml\n"),
        "/map.xml": urlset(f"{site.url}/only-in-sitemap", f"{elsewhere.url}/listed"),
        "/": page(
            "Fernwick Clothing",
            "Shop jackets, dresses and jeans for women and men.",
            "Our clothes are eco-friendly.",
            links=links,
        ),
        "/sustainability": page(
            "Our footprint",
            "All our T-shirts are made from 100% certified organic cotton.",
            "Our clothes are eco-friendly.",
            "We will be carbon neutral by 2040.",
            "We are a certified Miljøfyrtårn business.",
        ),
        "/about": redirect("/about/"),
        "/about/": page(
            "About us",
            "We have sewn shirts and trousers since 1998.",
            "All the food we serve is certified organic.",
            "Our vegetables are grown organically, without synthetic pesticides.",
        ),
        "/repairs": page(
            "Repairs",
            "We repair any garment bought from us free of charge.",
            "We sell sewing kits and patterns so that you can make your own clothes at home.",
        ),
        "/shop/jacket": page(
            "Rain jacket &lt;img src=x&gt;",
            "This jacket is made from 100% recycled polyester.",
            "It has a hood and a relaxed fit.",
        ),
        "/shop/jeans": jeans,
        "/shop/jeans?utm_source=menu": jeans,
        "/only-in-sitemap": (
            200,
            {"Content-Type": "text/html; charset=iso-8859-1"},
            '<meta charset="utf-8"><title>Café hours</title><p>The shop opens at nine on weekdays.'.encode("latin-1"),
        ),
        "/members": page("Members", "Only members may read this."),
        "/backdoor": redirect("/members/list"),
        "/orders": redirect("/login?next=orders"),
        "/partner": redirect(f"{elsewhere.url}/redirected"),
        "/app": (200, HTML, b'<title>App</title><div id="root"></div><script src="app.js"></script>'),
    }
