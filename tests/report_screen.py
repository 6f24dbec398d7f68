"""Invented reports, and the report screens as a reader works them."""

from urllib.parse import urlencode

from daemons import wait_for
from pdfs import make_pdf

VAGUE = "Our packaging is eco-friendly and kind to the planet."
SPECIFIC = "We cut our Scope 1 emissions by 12% against 2019."
PLEDGE = "We aim to reach net zero emissions by 2040."
ACCIDENT = "Two employees died in accidents at our factories this year."
ROUTINE = "The board met nine times during the year."


def short_report(title="Larkfield Sustainability Report 2024", **options):
    return make_pdf([VAGUE, ROUTINE], [ACCIDENT], [ROUTINE], [SPECIFIC], [PLEDGE], title=title, **options)


def long_report(pages=150):
    """Every sentence is new to the model, so that the reading takes a while."""
    sites = (range(10 * page, 10 * page + 10) for page in range(pages))
    filler = "Warehouse {} opened a new loading bay after the local council had looked at the drawings for it."
    return make_pdf([VAGUE], *([filler.format(site) for site in page] for page in sites), [SPECIFIC], title="Long")


class Screen:
    """One of our pages. Elements are named by CSS, and buttons by their words."""

    def __init__(self, browser, folder, page="report", **query):
        self.tab = browser.open_own(f"report/{page}.html" + (f"?{urlencode(query)}" if query else ""))
        self.folder = folder

    def run(self, function, *args):
        return self.tab.evaluate(function, *args)

    def texts(self, css):
        return self.run("(css) => [...document.querySelectorAll(css)].map((each) => each.textContent)", css)

    def text(self, css, holding=""):
        """Wait for an element that holds some words, and give all its words."""
        try:
            return wait_for(lambda: next((text or " " for text in self.texts(css) if holding in text), None))
        except AssertionError:
            raise AssertionError(f"No {css} holds {holding!r} in: {self.texts('main')}") from None

    def click(self, css, holding=""):
        self.text(css, holding)
        self.tab.click(css, next(at for at, text in enumerate(self.texts(css)) if holding in text))

    def press(self, words):
        self.click("button", words)

    def enter(self, css, words):
        self.text(css)
        self.tab.fill(css, words)
        self.tab.press("Enter")

    def choose(self, *files):
        """Each file is its bytes, or a name and its bytes."""
        paths = []
        for file in files:
            name, data = file if isinstance(file, tuple) else ("report.pdf", file)
            paths.append(self.folder / name)
            paths[-1].write_bytes(data)
        self.text("input[type=file]")
        self.tab.upload("input[type=file]", paths)
        return self

    def scored(self):
        self.text("#scorecard section")
        return self

    def problem(self):
        self.text(".trouble .state")
        return self.run("() => document.querySelector('.trouble .state').dataset.code")

    def drawn(self, page):
        wait_for(lambda: self.run("(n) => document.querySelector(`[data-page='${n}'] img`)?.naturalWidth", page))

    def page_number(self):
        return int(self.run("() => document.querySelector('.page-number').value"))
