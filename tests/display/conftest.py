import pytest

from tests.display.tools import LAPTOP, Narrator, chromium


@pytest.fixture
def start():
    """Starts narrators, and ends them afterwards."""
    started = []

    def start(*flags):
        started.append(Narrator(*flags))
        return started[-1]

    yield start
    for narrator in started:
        narrator.close()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens pages. None may throw, break its CSP, raise a dialog or load anything from elsewhere."""
    pages, faults = [], []

    def visit(address, size=LAPTOP):
        page = browser.new_page(viewport=size)
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.goto(address)
        page.wait_for_selector("h1")
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults
