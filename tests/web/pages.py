"""What a user does on a page."""

import re

from playwright.sync_api import expect


def cell(page, name):
    return page.get_by_role("gridcell", name=re.compile(rf"^{name},"))


def click(page, *cells):
    for name in cells:
        cell(page, name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def holds(page, name, words):
    """Wait until a cell's name for a screen reader has these words."""
    expect(cell(page, name)).to_have_attribute("aria-label", re.compile(words))


def headline(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def shows(page, text):
    expect(page.locator("main, dialog, #toast").get_by_text(text).first).to_be_visible()


def seat_link(game, *seats):
    return f"/game/{game.id}#{','.join(game.tokens[seat] for seat in seats)}"


def game_of(page):
    """The game on a page, as the server has it."""
    return page.request.get(re.sub(r"/game/(\w+).*", r"/api/games/\1", page.url)).json()


def tab_to(page, locator):
    for _ in range(40):
        page.keyboard.press("Tab")
        if locator.evaluate("element => element.contains(document.activeElement)"):
            return
    raise AssertionError(f"Tab never reaches {locator}")
