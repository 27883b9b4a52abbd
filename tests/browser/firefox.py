"""The ordinary Firefox, driven by Mozilla's Marionette. Playwright needs a patched or a nightly one."""

import os
import shutil
from contextlib import contextmanager

from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from tests.browser.driver import AFTER_TIMERS, PATIENCE_MS, SETTLED, free_port


def firefox_path():
    """FIREFOX, or one on the PATH."""
    found = next(filter(None, map(shutil.which, [os.environ.get("FIREFOX", "firefox-esr"), "firefox"])), None)
    return found and os.path.realpath(found)


@contextmanager
def firefox(folder):
    """Its profile, its log and its downloads go into the folder."""
    preferences = {
        # Marionette turns off telemetry and updates. Without names, no other service can be reached either.
        "network.dns.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    client = Marionette(
        port=free_port(),
        app="fxdesktop",
        bin=firefox_path(),
        headless=True,
        prefs=preferences,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        client.start_session()
        client.set_window_rect(width=1366, height=900)
        yield Window(client)
    finally:
        client.cleanup()


class Window:
    """Each thing that a visitor does here waits for its answer."""

    def __init__(self, client):
        self.client = client

    def evaluate(self, function, *arguments):
        return self.client.execute_script(f"return ({function})(...arguments)", arguments, sandbox=None)

    def wait_until(self, condition):
        return Wait(self.client, timeout=PATIENCE_MS / 1000).until(lambda _: condition())

    def settle(self):
        self.wait_until(lambda: self.evaluate(SETTLED))
        self.evaluate(AFTER_TIMERS)
        self.wait_until(lambda: self.evaluate(SETTLED))

    def find(self, selector):
        return self.client.find_element(By.CSS_SELECTOR, selector)

    def open(self, address):
        self.client.navigate(address)
        self.settle()

    def reload(self):
        self.client.refresh()
        self.settle()

    def press(self, *keys):
        self.client.actions.sequence("key", "keyboard").send_keys("".join(keys)).perform()
        self.settle()

    def click(self, words):
        path = f"//*[self::button or self::summary][starts-with(normalize-space(), '{words}')]"
        self.client.find_element(By.XPATH, path).click()
        self.settle()

    def drag(self, start, end):
        """Both are points of the window."""
        self.hold(start)
        self._mouse().pointer_move(*map(round, end), duration=200).pointer_up().perform()
        self.settle()

    def hold(self, point):
        self._mouse().pointer_move(*map(round, point)).pointer_down().perform()
        self.settle()

    def let_go(self):
        self._mouse().pointer_up().perform()
        self.settle()

    def _mouse(self):
        return self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
