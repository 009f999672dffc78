"""usage: browse.py FOLDER

Uses the pages that page.test has written there.
"""

import sys
from pathlib import Path

from browser import Browser


def expect(found, wanted):
    assert found == wanted, f"found {found!r}, wanted {wanted!r}"


def names(page):
    return page.each("#list a")


def find(page, text):
    if page.focused() != "search":
        page.press("/")
    page.press("Escape", *text)
    return names(page)


def links(page):
    page.open(folder / "server.html")
    expect(page.text("h1"), "server.o")
    assert "partial: these are objects" in page.text("#notices")
    assert "-g" not in page.text("#notices")
    expect(page.text("h2"), "serve(long)")
    assert page.text("#origin").startswith("No direct call of it is recorded.")
    marked = page.each(".fields tbody tr", "node.cells[0].innerText && node.cells[1].innerText")
    assert "reply" in marked and "parse(long)" not in marked, marked
    assert page.text("#peak").startswith("Suspend 3, line 39, sets the size")
    [header], [reply] = (page.each(f"[data-kind=local][title^={name}]",
                                   "node.getBoundingClientRect().toJSON()")
                         for name in ("header", "reply"))
    expect(round(reply["height"] / header["height"]), 5)
    expect(header["right"], reply["left"])

    page.click(".fields a", "read_request")
    expect(page.text("h2"), "read_request(long)")
    page.click(".callers a", "run_once")
    expect(page.text("h2"), "run_once()")
    page.reload()
    expect(page.text("h2"), "run_once()")
    expect(page.text("#list [aria-current]"), "run_once()")
    page.back()
    expect(page.text("h2"), "read_request(long)")
    page.back()
    page.click(".callees a", "log_line")
    assert page.text("#origin").startswith("Allocated by serve(long).")

    page.click("#calls-tab")
    [row] = page.each(".allocations tbody tr")
    assert "log_line(long) in serve(long)" in row and "Try: remove the attribute" in row, row
    page.reload()
    page.click(".allocations a", "serve")
    expect(page.text("h2"), "serve(long)")
    page.back()
    expect(page.text("h2"), "Calls that allocate")
    page.events.clear()
    page.reload()
    expect(page.events.count("Network.requestWillBeSent"), 1)


def keys(page):
    page.open(folder / "server.html")
    order = names(page)
    page.press("/")
    expect(page.focused(), "search")
    page.press("ArrowDown", "ArrowDown")
    expect((page.focused(), page.text("h2")), (order[1], order[1]))
    page.press("End")
    expect(page.text("h2"), order[-1])
    page.press("Home", "Enter")
    expect(page.text("h2"), order[0])
    page.value("addEventListener('keydown', event => window.swallowed = event.defaultPrevented)")
    page.press("f", control=True)
    expect(page.value("swallowed"), False)
    page.press("Tab")
    expect(page.focused(), "Full name")
    page.press("Tab", "Enter")
    expect(page.text("h2"), page.text("#list [aria-current]"))
    assert page.text("h2") != order[0]

    expect(find(page, "server.cpp:30"), ["serve(long)"])
    expect(find(page, "Inputs/server.cpp:35:16"), ["serve(long)"])
    expect(find(page, "PARSE"), ["parse(long)", "serve(long)"])
    expect(find(page, "reply server.cpp"), ["serve(long)"])
    expect(find(page, "state"), [])
    find(page, "log")
    page.reload()
    expect((names(page), page.each("#search", "node.value")), (["log_line(long)"], ["log"]))


def many(page):
    page.open(folder / "many.html")
    expect(page.text("#frames-tab"), "10,000 coroutines")
    expect((len(names(page)), names(page)[0]), (200, "Copy9999<...>(...)"))
    page.click("#list .more")
    expect(len(names(page)), 400)
    page.click("#by-name")
    expect(names(page)[:2], ["copy0000<...>(...)", "Copy0001<...>(...)"])
    expect(page.each("#list", "node.scrollTop"), [0])
    page.press("Enter")
    expect(names(page)[0], "run_once()")
    expect(len(find(page, "copy042")), 10)
    page.click("#list a", "0426")
    page.click("summary")
    assert page.text("details p").startswith("Result6 copy0426<")
    page.click("#calls-tab")
    expect(page.text(".allocations td"), "9,999")
    expect(page.each("main", "node.scrollWidth <= node.clientWidth"), [True])


def wide(page):
    page.open(folder / "wide.html")
    assert "without -g" in page.text("#notices")
    boxes = "node.getBoundingClientRect().toJSON()"
    [view], [peak] = page.each(".scroller", boxes), page.each(".peak", boxes)
    assert view["left"] < peak["left"] and peak["right"] < view["right"], (view, peak)
    expect(page.text(".scroller .heads .alert").strip(), "80")
    assert all(page.each(".scroller .heads div", "node.scrollWidth <= node.clientWidth"))
    [axis] = page.each(".axis", boxes)
    assert len(page.text(".axis .bytes div")) == len("20,000,000")
    assert all(axis["left"] <= box["left"] for box in page.each(".axis .bytes div", boxes))


def odd_names(page):
    page.open(folder / "odd.html")
    expect(page.text("h1"), "o d'<i>d.o")
    expect(page.text("h2"), "f<script>()")
    assert page.each("#list .path", "node.textContent")[0].endswith(
        'a "b" \\c\td\x1b[31m <!--<script></script><img src=x> é \ufffd.cpp:1')
    expect(page.each("img, i"), [])


folder = Path(sys.argv[1])
with Browser() as browser:
    for scenario in links, keys, many, wide, odd_names:
        browser.send("Page.navigate", url="about:blank")
        scenario(browser)
