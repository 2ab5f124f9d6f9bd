"""The brain viewer by itself, with marks whose places are known."""

import numpy as np
import pytest

from boldsift.report.brain_view import Layer, Mark, save_layers, shared, viewer

ODD_NAME = "</script><b>left</b> & co"
POINTS = [
    Mark(1, "upper", [[30, -60, 40]], 1.0, "Pattern: 1."),
    Mark(2, ODD_NAME, [[-50, 20, 0]], -0.8, "Pattern: -0.8."),
    Mark(3, "lower", [[30, -60, -30]], 0.6, "Pattern: 0.6."),  # under the first, seen from above
    *(Mark(4 + at, f"weak {at}", [[0, 50 - 6 * at, 10]], 0.1, "") for at in range(12)),
]
EDGE = Mark(7, "a to b", [[-40, -60, 0], [40, -60, 0]], 1.0, "")
DESKTOP = {"viewport": {"width": 1100, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def open_viewer(browser, tmp_path):
    layers = [
        Layer("slow-5", "Points.", POINTS),
        Layer("empty", "", []),
        Layer("edges", "", [EDGE], is_signed=False),
    ]
    save_layers(tmp_path, "test", layers)
    file, problems, requests, contexts = tmp_path / "page.html", [], [], []
    head = (
        '<!DOCTYPE html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    )
    file.write_text(head + str(viewer(tmp_path)) + str(shared()), encoding="utf-8")

    def opened(device):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert problems == []
    assert set(requests) == {file.as_uri()}


def middle(page, rank):
    box = page.locator(f'[data-rank="{rank}"]').bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def chosen(page):
    return page.locator(".brain-chosen").inner_text()


def test_a_target_without_layers_has_no_viewer(tmp_path):
    save_layers(tmp_path, "test", [Layer("empty", "", [])])
    assert viewer(tmp_path) == ""


def test_the_pointer_names_the_mark_on_top_and_then_those_under_it(open_viewer):
    page = open_viewer(DESKTOP)
    assert page.locator("option").all_inner_texts() == ["slow-5", "edges"]
    listed = page.locator("li span").all_inner_texts()
    assert listed == [f"{rank}. {mark.name}" for rank, mark in enumerate(POINTS[:10], 1)]

    page.get_by_role("button", name="Top", exact=True).click()
    assert (middle(page, 2) < middle(page, 1)).all()  # the left is on the left, the front on top
    for expected in ("1. upper. MNI (30, -60, 40). Pattern: 1.", "3. lower.", "1. upper."):
        page.mouse.click(*middle(page, 1))
        assert chosen(page).startswith(expected)
        assert page.locator(".brain-marks g").last.get_attribute("data-rank") == expected[0]

    before = middle(page, 2)
    page.mouse.move(*before)
    page.mouse.down()
    page.mouse.move(*before + 60)
    page.mouse.up()
    assert np.abs(middle(page, 2) - before).max() > 20
    assert chosen(page).startswith("1. upper.")  # a drag chooses nothing

    page.locator("select").select_option("edges")
    assert page.locator(".brain-marks g").get_attribute("class") == "unsigned"
    page.mouse.click(*middle(page, 7))
    assert chosen(page).startswith("7. a to b. MNI (-40, -60, 0) to (40, -60, 0).")


def test_keys_turn_it_and_choose(open_viewer):
    page = open_viewer(DESKTOP)
    page.locator("input").press("End")
    assert page.locator(".brain-marks g").count() == len(POINTS)
    before = middle(page, 1)
    page.locator("svg").press("ArrowLeft")
    assert np.abs(middle(page, 1) - before).max() > 2
    for key in ("Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert chosen(page).startswith(f"2. {ODD_NAME}. MNI (-50, 20, 0).")
    page.keyboard.press("Tab")
    assert page.locator("li button:focus").count() == 0  # the list is a single stop


def test_on_a_phone_it_fits_and_a_tap_may_miss_a_little(open_viewer):
    page = open_viewer(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.touchscreen.tap(*middle(page, 2) + np.array([0, 12]))
    assert chosen(page).startswith("2. ")
    page.locator("li button").nth(2).tap()
    assert page.locator(".chosen").get_attribute("data-rank") == "3"
