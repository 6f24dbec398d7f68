"""Chromium and Firefox behind one small interface, each with the real extension and no way off loopback."""

import hashlib
import json
import os
import shutil
from contextlib import contextmanager, nullcontext
from pathlib import Path

from playwright.sync_api import sync_playwright
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from daemons import wait_for

OTHER_HOST = "other.test"  # leads to loopback too, but the extension has no access to it


def missing(name):
    """The programs that this browser needs and PATH lacks."""
    needs = {"chromium": [("chromium", "chromium-browser")], "firefox": [("firefox", "firefox-esr"), ("geckodriver",)]}
    return [names[0] for names in needs[name] if not _find(*names)]


def _find(*names):
    return next(filter(None, map(shutil.which, names)), None)


def launch(name, extension, scratch):
    (downloads := scratch / "downloads").mkdir()
    return {"chromium": _chromium, "firefox": _firefox}[name](extension, downloads, scratch / "profile")


class ChromiumTab:
    def __init__(self, page):
        self.page = page

    def evaluate(self, function, *arguments):
        return self.page.evaluate(f"(all) => ({function})(...all)", list(arguments))

    def click(self, css, n=0):
        self.page.locator(css).nth(n).click()

    def point(self, x, y, *, click=False):
        self.page.bring_to_front()
        (self.page.mouse.click if click else self.page.mouse.move)(x, y)

    def fill(self, css, text):
        self.page.locator(css).first.fill(text)

    def press(self, key):
        self.page.keyboard.press(key)

    def upload(self, css, paths):
        self.page.locator(css).first.set_input_files(paths)

    def front(self):
        self.page.bring_to_front()

    def screenshot(self, path):
        self.page.screenshot(path=path)

    def close(self):
        self.page.close()


class Chromium:
    name = "chromium"

    def __init__(self, context, extension, downloads):
        self.context = context
        self.errors = []
        # An unpacked extension's id comes from its path.
        digest = hashlib.sha256(os.fsencode(extension.resolve())).hexdigest()
        self.id = "".join(chr(ord("a") + int(digit, 16)) for digit in digest[:32])
        self.origin = f"chrome-extension://{self.id}"
        self._downloads = downloads

    def open(self, url):
        self._last = page = self.context.new_page()
        page.on("pageerror", lambda error: page.url.startswith(self.origin) and self.errors.append(error.stack))
        page.goto(url)
        return ChromiumTab(page)

    def open_own(self, path):
        return self.open(f"{self.origin}/{path}")

    def background(self, function, *arguments):
        worker = wait_for(lambda: self.context.pages[0].evaluate("1") and self.context.service_workers)[-1]
        wait_for(lambda: worker.evaluate("() => globalThis.chrome?.action?.onClicked.hasListeners()"))
        return worker.evaluate(f"(all) => ({function})(...all)", list(arguments))

    def press_button(self, tab):
        tab.front()
        self.background("async () => chrome.action.onClicked.dispatch((await chrome.tabs.query({active: true}))[0])")

    def choose_menu(self, tab, info):
        tab.front()
        active = "(await chrome.tabs.query({active: true}))[0]"
        self.background(f"async (info) => chrome.contextMenus.onClicked.dispatch(info, {active})", info)

    def stop_background(self):
        session = self.context.new_cdp_session(self.context.pages[0])
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")

    @contextmanager
    def granting(self, origin):
        """Stands for the user's yes to the next request for this origin."""
        settings = self.context.new_page()
        settings.goto("chrome://extensions")
        settings.evaluate("(all) => chrome.developerPrivate.addHostPermission(...all)", [self.id, origin])
        settings.close()
        yield

    def downloaded(self, action):
        with self._last.expect_download() as started:
            action()
        started.value.save_as(path := self._downloads / started.value.suggested_filename)
        return path


@contextmanager
def _chromium(extension, downloads, profile):
    rules = f"MAP {OTHER_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=_find("chromium", "chromium-browser"),
            headless=False,  # Playwright's own headless mode loads no extensions
            viewport={"width": 1280, "height": 800},
            args=["--headless=new", f"--load-extension={extension}", f"--host-resolver-rules={rules}"],
            ignore_default_args=["--disable-extensions"],
        )
        context.set_default_timeout(60_000)
        try:
            yield (browser := Chromium(context, extension, downloads))
        finally:
            context.close()
        assert not browser.errors


class FirefoxTab:
    def __init__(self, driver):
        self._driver = driver
        self._handle = driver.current_window_handle

    def front(self):
        if self._driver.current_window_handle != self._handle:
            self._driver.switch_to.window(self._handle)
        return self._driver

    def evaluate(self, function, *arguments):
        return self.front().execute_script(f"return ({function})(...arguments)", *arguments)

    def click(self, css, n=0):
        element = wait_for(lambda: self.front().find_elements("css selector", css)[n:])[0]
        self.evaluate("(element) => element.scrollIntoView({block: 'nearest'})", element)
        ActionChains(self._driver, 0).click(element).perform()

    def point(self, x, y, *, click=False):
        actions = ActionChains(self.front(), 0)
        actions.w3c_actions.pointer_action.move_to_location(x, y)
        (actions.click() if click else actions).perform()

    def fill(self, css, text):
        self.evaluate("(css) => { const field = document.querySelector(css); field.focus(); field.select(); }", css)
        ActionChains(self._driver, 0).send_keys(text or Keys.DELETE).perform()

    def press(self, key):
        name = key.replace("Arrow", "ARROW_").upper()
        ActionChains(self.front(), 0).send_keys(getattr(Keys, name, key)).perform()

    def upload(self, css, paths):
        self.front().find_element("css selector", css).send_keys("\n".join(map(str, paths)))

    def screenshot(self, path):
        self.front().save_screenshot(str(path))

    def close(self):
        self.front().close()
        self._driver.switch_to.window(self._driver.window_handles[0])


class Firefox:
    name = "firefox"
    id = "11111111-2222-3333-4444-555555555555"
    origin = f"moz-extension://{id}"

    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.switch_to.new_window("tab")
        self.driver.get(url)
        return FirefoxTab(self.driver)

    def open_own(self, path):
        return self.open(f"{self.origin}/{path}")

    def in_chrome(self, script, *arguments):
        """Runs in the browser's own window, with `extension` at hand."""
        find = "const {extension} = WebExtensionPolicy.getByHostname(arguments[arguments.length - 1]);"
        with self.driver.context("chrome"):
            return self.driver.execute_script(find + script, *arguments, self.id)

    def press_button(self, tab):
        tab.front()
        self.in_chrome("extension.apiManager.global.browserActionFor(extension).triggerAction(window)")

    def choose_menu(self, tab, info):
        tab.front()
        self.in_chrome("extension.emit('webext-menu-menuitem-click', arguments[0], gBrowser.selectedTab)", info)

    def stop_background(self):
        self.in_chrome(
            "return extension.terminateBackground({disableResetIdleForTest: true, ignoreDevToolsAttached: true})"
        )

    def granting(self, _origin):
        return nullcontext()  # a preference answers every request with yes

    def downloaded(self, action):
        before = self._finished_downloads()
        action()
        return wait_for(lambda: self._finished_downloads() - before).pop()

    def _finished_downloads(self):
        """The folder cannot say: it also holds files that Firefox is about to rename."""
        paths = self.in_chrome(
            "return Downloads.getList(Downloads.ALL).then((list) => list.getAll())"
            ".then((all) => all.filter((each) => each.succeeded).map((each) => each.target.path))"
        )
        return set(map(Path, paths))


@contextmanager
def _firefox(extension, downloads, _profile):
    gecko = json.loads((extension / "manifest.json").read_bytes())["browser_specific_settings"]["gecko"]
    options = webdriver.FirefoxOptions()
    options.binary_location = _find("firefox", "firefox-esr")
    options.add_argument("-headless")
    for name, value in {
        "extensions.webextensions.uuids": json.dumps({gecko["id"]: Firefox.id}),
        "extensions.webextOptionalPermissionPrompts": False,
        "network.dns.forceResolve": "127.0.0.1",  # every name leads to loopback
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "pdfjs.disabled": True,
    }.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(_find("geckodriver"), service_args=["--allow-system-access"])
    with webdriver.Firefox(options=options, service=service) as driver:
        driver.set_window_size(1440, 985)
        driver.install_addon(str(extension), temporary=True)
        yield Firefox(driver)
