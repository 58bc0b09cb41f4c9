"""Drives JupyterLab in the system's Firefox, which Playwright cannot."""

import shutil
import socket
from contextlib import contextmanager
from urllib.parse import quote

from tests.browser.lab import NOTEBOOK, PATIENCE_MS

PATIENCE = PATIENCE_MS / 1000


@contextmanager
def firefox():
    from selenium import webdriver  # the default tests run without it

    browser, driver = shutil.which("firefox-esr"), shutil.which("geckodriver")
    assert browser and driver, "These tests need `firefox-esr` and `geckodriver`: .ci/firefox.sh"
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("--headless")
    # Whatever is not for this machine goes to a proxy that never listens.
    with socket.socket() as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        proxy = {"type": 1, "failover_direct": False, "allow_bypass": False}
        for scheme in ("http", "ssl"):
            proxy |= {scheme: "127.0.0.1", f"{scheme}_port": nowhere.getsockname()[1]}
        for name, value in proxy.items():
            options.set_preference(f"network.proxy.{name}", value)
        # Given the driver's path, Selenium does not start its manager, which would go online.
        with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as opened:
            opened.set_script_timeout(5 * PATIENCE)
            opened.set_window_size(1280, 800)
            yield opened


class FirefoxLab:
    """One notebook, open in a server that was started with `--expose-app-in-browser`."""

    def __init__(self, driver, server, name):
        self.driver, self.script = driver, driver.execute_script
        driver.get(f"{server.url}lab/tree/{quote(name)}?reset&token={server.token}")
        ready = f"""return window.jupyterapp && {NOTEBOOK}?.context?.path === arguments[0]
            && {NOTEBOOK}.sessionContext.kernelDisplayStatus === 'idle'
            && !document.querySelector('#jupyterlab-splash')"""
        self.until(lambda: self.script(ready, name), "the notebook")

    def until(self, find, what):
        from selenium.common import StaleElementReferenceException
        from selenium.webdriver.support.wait import WebDriverWait

        wait = WebDriverWait(self.driver, PATIENCE, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: find(), f"gave up waiting for {what}")

    def command(self, name):
        self.script("return jupyterapp.commands.execute(arguments[0]).then(() => null)", name)

    def run_all(self):
        """Return the errors and warnings that the cells show."""
        self.command("notebook:run-all-cells")
        return [
            output
            for cell in self.script(f"return {NOTEBOOK}.content.model.toJSON().cells")
            for output in cell.get("outputs", [])
            if output["output_type"] == "error" or output.get("name") == "stderr"
        ]

    def output(self, text):
        """Scroll to the first code cell that has `text` in its source, and return its output."""
        return self.script(
            f"""const notebook = {NOTEBOOK}.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(({{model}}) =>
                model.type === 'code' && model.sharedModel.source.includes(arguments[0]));
            return notebook.scrollToItem(notebook.activeCellIndex, 'start')
                .then(() => notebook.activeCell.outputArea.node)""",
            text,
        )

    def find(self, place, xpath):
        return self.until(lambda: place.find_elements("xpath", xpath), xpath)[-1]

    def click(self, place, name):
        button = self.find(place, f'.//button[normalize-space()="{name}" and not(@disabled)]')
        self.script(
            """arguments[0].scrollIntoView({block: 'center'});
            const fades = arguments[0].closest('.hitl-decisions')?.getAnimations() ?? [];
            return Promise.all(fades.map(fade => fade.finished)).then(() => null)""",
            button,
        )
        button.click()

    def shows(self, place, text):
        self.until(lambda: text in place.get_property("innerText"), repr(text))
