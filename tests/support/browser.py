import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@asynccontextmanager
async def page_of(url, *other_sites):
    """On the way out it holds that nothing was asked of any site not named, and that no script or policy failed."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "These tests need Chromium on PATH."
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page, requests, errors = await browser.new_page(base_url=url), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        try:
            yield page
        finally:
            await browser.close()
    assert requests
    sites = tuple(f"{site}/" for site in (url, *other_sites))
    assert [request for request in requests if not request.startswith(sites)] == errors == []
