"""Headless Chromium, cut off from the network."""

import os
import shutil

from selenium import webdriver

OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
)
# The address bar's pop-ups are pages too, and the rest each start another process.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,BackForwardCache,RenderDocument"
)


def is_installed():
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


def chromium(width=1360, height=1000):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless",
        "--disable-dev-shm-usage",
        f"--window-size={width},{height}",
        "--disable-gpu",
        f"--disable-features={UNUSED_FEATURES}",
        *OFFLINE,
    ):
        options.add_argument(flag)
    if os.geteuid() == 0:  # Chromium's sandbox refuses to run as root
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # Given a driver, Selenium downloads none.
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
