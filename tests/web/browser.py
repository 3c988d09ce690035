"""The browser that the tests drive: Chromium, or Firefox if HYBRID_TEST_BROWSER says so."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright
from support import unavailable

BROWSER = os.environ.get("HYBRID_TEST_BROWSER", "chromium")
PROGRAMS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome"],
    "firefox": ["firefox-esr", "firefox"],
}
# Neither can look up a host's name or use a proxy, so no test leaves this machine.
OPTIONS = {
    "chromium": {
        "args": [
            "--disable-gpu",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
    },
    "firefox": {
        "channel": "moz-firefox",
        "firefox_user_prefs": {"network.dns.disabled": True, "network.proxy.type": 0},
    },
}


@contextmanager
def launched():
    """Playwright holds the thread's event loop meanwhile, so do not keep it for a whole session."""
    setting = f"HYBRID_TEST_{BROWSER.upper()}"
    path = os.environ.get(setting) or next(filter(None, map(shutil.which, PROGRAMS[BROWSER])), None)
    if not path:
        unavailable(f"No {BROWSER}: install it, or set {setting} to its path.")
    expect.set_options(timeout=30_000)
    with (
        sync_playwright() as playwright,
        playwright[BROWSER].launch(executable_path=path, **OPTIONS[BROWSER]) as browser,
    ):
        yield browser
