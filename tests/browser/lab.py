"""JupyterLab, started by the real `minimaxlab` command and driven in Chromium."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # off-screen cells stay in the page
    "docmanager-extension/plugin": {"autosave": False},
}
expect.set_options(timeout=60_000)


@contextmanager
def open_lab(home):
    """A `Lab` whose course folder and Jupyter settings are all under `home`."""
    for name, values in SETTINGS.items():
        file = home / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    folder, log = home / "my cours é", home / "server.log"
    places = {f"JUPYTER_{n}_DIR": str(home / n.lower()) for n in ("CONFIG", "DATA", "RUNTIME")}
    command = [shutil.which("minimaxlab", path=Path(sys.executable).parent), folder, *OPTIONS]
    with (
        log.open("wb") as output,
        subprocess.Popen(command, env=os.environ | places, stdout=output, stderr=output) as server,
        sync_playwright() as playwright,
    ):
        try:
            quiet = ["--disable-background-networking", "--disable-component-update"]
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
            yield Lab(browser, _server_info(home / "runtime", log), folder)
        finally:
            server.terminate()


def _server_info(runtime, log):
    for _ in range(600):
        if b"is running at" in log.read_bytes():
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text(encoding="utf-8"))
        time.sleep(0.1)
    raise TimeoutError(log.read_text(errors="replace"))


class Lab:
    def __init__(self, browser, info, folder):
        self.url, self.token, self.folder = info["url"], info["token"], folder
        self.outside_requests = []
        self.page = browser.new_page(viewport={"width": 1280, "height": 720})
        self.page.route(re.compile(r"^https?://(?!(localhost|127\.0\.0\.1)[:/])"), self._block)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.set_default_timeout(60_000)
        self.page.goto(f"{self.url}?token={self.token}")
        self.notebook = self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")
        self._wait_for_kernel()

    def _block(self, route):
        self.outside_requests.append(urlsplit(route.request.url).hostname)
        route.abort()

    def _wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status == 'idle'")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def open(self, name):
        """Close the open notebook without saving, and open this one with a new kernel."""
        self.page.evaluate(
            """async () => {
                for (const widget of [...jupyterapp.shell.widgets("main")]) {
                    await widget.sessionContext?.shutdown()
                    if (widget.context) widget.dispose()
                }
            }"""
        )
        self.command("docmanager:open", path=f"{name}.ipynb")
        self._wait_for_kernel()

    def run_all(self):
        self.command("notebook:run-all-cells")

    def go_to(self, index):
        self.page.evaluate(
            "i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index
        )
        return self.notebook.locator(".jp-Cell").nth(index)

    @property
    def explorers(self):
        return self.notebook.locator(".minimaxlab-explorer")

    @contextmanager
    def presenting(self):
        self.command("deck:start")
        try:
            yield
        finally:
            self.command("deck:stop")

    def slide(self, index):
        """While presenting, go to the slide of this cell, and return the cells on the screen."""
        expect(self.go_to(index)).to_have_class(re.compile("jp-deck-mod-onscreen"))
        return self.notebook.locator(".jp-Cell.jp-deck-mod-onscreen")
