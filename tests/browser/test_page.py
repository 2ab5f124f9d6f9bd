"""The report, alone in an empty folder, as a browser shows it."""

import contextlib
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from builders import region_series, run_here

LONG = "first_episode_psychosis_without_any_medication"
MARKUP = '<b>&"é'  # a link to its folder is percent-encoded
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
A4 = {"width": 688, "height": 1000}  # within the page's margins


def write_study(folder):
    """A small clinic with three groups, a score and a confound; and 1,000 people at five sites."""
    rng = np.random.default_rng(0)
    ids = [f"s{number:02d}" for number in range(33)]
    clinic = pd.DataFrame({"participant_id": ids, "group": [LONG, MARKUP, "sibling"] * 11})
    is_ill = clinic.group == LONG
    clinic["age"] = rng.normal(30, 4, 33) + 9 * is_ill
    clinic["motion"] = np.where(clinic.index == 0, 0.91, rng.uniform(0.05, 0.2, 33))
    clinic["symptoms"] = (rng.normal(10, 2, 33) + 8 * is_ill).where(clinic.index != 5)
    clinic.to_csv(folder / "clinic.csv", index=False)
    for number, id_ in enumerate(ids[:-1]):
        np.savetxt(folder / f"{id_}.txt", region_series(number, is_ill[number]))

    many = pd.DataFrame(rng.normal(size=(1000, 4)), columns=list("abcd"))
    many.insert(0, "participant_id", [f"p{number:04d}" for number in range(1000)])
    many.to_csv(folder / "measures.csv", index=False)
    many = many[["participant_id"]].assign(site=[f"site{at % 5}" for at in range(1000)])
    is_patient = rng.random(1000) < np.where(many.site == "site0", 0.9, 0.4)
    many.assign(group=np.where(is_patient, "patient", "control")).to_csv(
        folder / "many.csv", index=False
    )

    common = {"methods": ["auto"], "cv": {"outer": 3, "inner": 2}, "audit": False}
    return {
        "output": "out",
        "cohorts": {
            "clinic": {
                "participants": "clinic.csv",
                "timeseries": "{id}.txt",
                "tr": 2,
                "columns": {"age": "age", "motion": "motion"},
                "exclude": {"max_mean_fd": 0.5},
            },
            "many": {
                "participants": "many.csv",
                "tables": {"measures": "measures.csv"},
                "columns": {"site": "site"},
            },
        },
        "analyses": {
            "clinic": common
            | {"cohort": "clinic", "contrasts": [[LONG, MARKUP]], "permutations": 19}
            | {"methods": ["edges-svm", "auto"]},
            "three": common | {"cohort": "clinic", "contrasts": [[LONG, MARKUP, "sibling"]]},
            "score": common | {"cohort": "clinic", "targets": ["symptoms"], "permutations": 19},
            "many": common
            | {"cohort": "many", "contrasts": [["patient", "control"]], "permutations": 0},
        },
        "predictions": {
            "again": {
                "model": "out/analyses/many/patient_vs_control/auto/model.zip",
                "cohort": "many",
            }
        },
        "figures": {"formats": ["png"], "dpi": 60},
    }


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    with contextlib.chdir(folder):
        run_here(write_study(folder))
    return folder / "out"


@pytest.fixture(scope="module")
def opened(browser, results, tmp_path_factory):
    """One tab for all the tests. It must ask for nothing else, and report no error."""
    alone = tmp_path_factory.mktemp("empty") / "sent.html"
    shutil.copy(results / "index.html", alone)
    tab, problems, requests = browser.new_page(), [], []
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(alone.as_uri())
    yield tab
    tab.close()
    assert problems == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [alone.as_uri()]


def shown_as(tab, size, media="screen"):
    tab.set_viewport_size(size)
    tab.emulate_media(media=media)
    tab.evaluate("scrollTo(0, 0)")
    return tab


@pytest.fixture
def desktop(opened):
    return shown_as(opened, DESKTOP)


@pytest.fixture
def phone(opened):
    return shown_as(opened, PHONE)


def card(tab, title):
    """A card's findings by question, and its lead."""
    answer = tab.locator(".answer", has=tab.locator("h2", has_text=title))
    found = zip(answer.locator("dt").all_inner_texts(), answer.locator("dd").all_inner_texts())
    return dict(found, lead=answer.locator(".lead").inner_text())


def exhibit(tab, section, title):
    heading = tab.get_by_role("heading", name=title, exact=True)
    return tab.locator(f'section[id^="{section}"] figure', has=heading).first


def saved(tab, button):
    with tab.expect_download() as download:
        button.click()
    return download.value


def test_the_first_screen_has_every_targets_verdicts(desktop):
    rows = desktop.locator(".overview > a")
    assert rows.count() == 4
    assert rows.last.bounding_box()["y"] < DESKTOP["height"] - 100
    assert rows.first.locator(".verdict").all_inner_texts() == ["Yes", "Not shown", "Age"]


def test_a_card_tells_chance_confounds_and_the_method_named_in_advance(desktop):
    found = card(desktop, f"clinic: {LONG} vs {MARKUP}")
    assert found["lead"].startswith(f"SVM told {LONG} from {MARKUP} better than chance.")
    assert "(p = 0.050, 19 permutations)" in found["Better than chance?"]
    assert "The groups differ in age" in found["Confounds?"]
    assert "do not clearly differ in motion" in found["Confounds?"]
    assert "not checked: sex and site" in found["Confounds?"]
    assert found["Which method?"].startswith("SVM (support vector machine) was named in advance")
    assert "SVM: support vector machine" in desktop.locator(".answer .terms").first.inner_text()


def test_a_result_at_chance_claims_nothing_and_says_how_to_test_it(desktop):
    found = card(desktop, "many: patient vs control")
    assert found["lead"] == (
        "There is no clear sign that Auto can tell patient from control. "
        "It did not clearly beat the covariates alone."
    )
    assert "Add permutations: 999 to the analysis many" in found["Better than chance?"]
    assert found["Better than covariates?"].startswith("No. Covariates alone reach")
    assert "Among people of the same site" in found["Confounds?"]
    assert "It was trained on 1000 of them" in card(desktop, "again")["How well?"]


def test_several_groups_and_a_number_get_words_of_their_own(desktop):
    three, number = card(desktop, "vs sibling"), card(desktop, "score: symptoms")
    assert f"{LONG}, {MARKUP} and sibling apart" in three["lead"]
    assert three["How well?"].endswith("of the sibling group. Guessing averages 33%.")
    assert number["lead"].startswith("Auto predicted symptoms better than chance.")
    assert "from 30 people under" in number["How sure?"]
    assert number["Confounds?"].startswith("Age and group. The column symptoms goes with age")
    assert "Covariates alone reach an r of" in number["Better than covariates?"]


def test_the_terminal_has_the_pages_headlines(desktop, results):
    text = " ".join((results / "summary.txt").read_text().split())
    leads = desktop.locator(".lead").all_inner_texts()
    assert len(leads) == 5
    assert [lead for lead in leads if lead not in text] == []


def test_every_link_and_file_works_from_the_page_alone(desktop, results):
    assert desktop.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    dead = """[...document.links].map(link => link.getAttribute("href"))
        .filter(href => href[0] != "#" || !document.getElementById(href.slice(1)))"""
    assert desktop.evaluate(dead) == []
    offered = desktop.evaluate(
        """Promise.all(all("[data-path]").map(async ({dataset}) =>
            [dataset.path, dataset.name, (await unpacked(dataset.path)).size]))"""
    )
    assert len({name for _, name, _ in offered}) == len(offered) > 30
    made_for_the_page = {"methods.txt", "references.bib", "tripod_ai.tsv"}
    for path, _, size in offered:
        file = results / path
        assert size > 100 if file.name in made_for_the_page else size == file.stat().st_size

    folder = results / "analyses/many/patient_vs_control"
    table = saved(desktop, desktop.locator('[data-name="many_patient_vs_control_performance.tex"]'))
    assert table.suggested_filename == "many_patient_vs_control_performance.tex"
    assert table.path().read_bytes() == (folder / "tables/performance.tex").read_bytes()
    figure = saved(desktop, desktop.locator('[data-name="many_patient_vs_control_roc.png"]'))
    with Image.open(figure.path()) as image, Image.open(folder / "figures/roc.png") as original:
        assert (image.format, image.size) == ("PNG", original.size)


def test_the_menu_shows_the_place_and_is_one_key_away_after_a_jump(desktop):
    link, keys = desktop.locator('nav a[href="#cohorts/clinic"]'), desktop.keyboard
    link.press("Enter")
    link.and_(desktop.locator("[aria-current]")).wait_for()
    keys.press("Tab")
    keys.press("Enter")
    assert link.evaluate("link => link === document.activeElement")

    exhibit(desktop, "cohorts/many", "Everyone").locator("th button").first.focus()
    desktop.locator('nav [aria-current][href="#cohorts/many"]').wait_for()
    keys.press("Escape")
    assert desktop.evaluate("document.activeElement.hash") == "#cohorts/many"


def test_excluded_people_are_in_the_motion_table_which_sorts_by_keyboard(desktop):
    table = exhibit(desktop, "cohorts/clinic", "Motion and quality")
    assert table.locator("tbody tr").count() == 33
    for _ in ("ascending", "descending"):
        table.get_by_role("button", name="Mean FD").press("Enter")
    assert table.locator("tbody tr").first.inner_text().split() == [
        "s00",
        LONG,
        "no",
        "120",
        "0.91",
        "1",
    ]
    assert table.locator("tbody th").last.inner_text() == "s32"  # who has no data


@pytest.mark.parametrize(
    "ascending",
    [
        ["(-40, 2, 8)", "(-6, -30, 8)", "(-6, -4, 8)", "(−5, 0, 0)", "(12, 0, 0)"],  # noqa: RUF001
        ["< 0.001", "0.02", "0.100", "n/a"],
        ["-0.5 (-0.9 to 0.1)", "1e-05", "9.5% (1 to 20)", "10.0% (0 to 30)"],
        ["sub-2", "sub-10", ""],
    ],
)
def test_cells_sort_by_their_numbers(desktop, ascending):
    sort = "cells => cells.sort((a, b) => compare(a, b, 1))"
    assert desktop.evaluate(sort, ascending[::-1]) == ascending


def test_a_phone_has_a_menu_and_nothing_is_wider_than_it(phone):
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert not phone.locator("nav").is_visible()
    phone.locator(".menu-bar").click()
    phone.locator('nav a[href="#cohorts/many"]').click()
    phone.locator(".menu-bar", has_text="Data quality: many").wait_for()
    assert not phone.locator("nav").is_visible()
    assert phone.locator(".menu-bar").bounding_box()["y"] == 0
    place = phone.evaluate("scrollY")
    phone.locator(".menu-bar").press("Enter")
    phone.keyboard.press("Escape")
    assert phone.evaluate("scrollY") == place


def test_a_phone_enlarges_a_figure_until_its_text_can_be_read(phone):
    exhibit(phone, "cohorts/clinic", "Spectra").locator(".enlarge").click()
    pixels_per_point = phone.locator("dialog img").bounding_box()["width"] / 7.2 / 72
    phone.keyboard.press("Escape")
    assert 7 * pixels_per_point >= 12
    assert not phone.locator("dialog").is_visible()


def test_a_phones_table_keeps_its_row_names_in_view(phone):
    box = exhibit(phone, "analyses/clinic", "Performance").locator(".scroll")
    assert box.evaluate("box => { box.scrollLeft = 1000; return box.scrollLeft }") > 100
    assert box.locator("tbody th").first.bounding_box()["x"] == box.bounding_box()["x"]


def test_print_has_every_column_and_every_person(opened):
    paper = shown_as(opened, A4, "print")
    cut_off = """all("main .scroll, main img, .answer").filter(each =>
        each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1
        || each.getBoundingClientRect().right > innerWidth + 1).length"""
    assert paper.evaluate(cut_off) == 0
    assert exhibit(paper, "cohorts/many", "Everyone").locator("tbody tr:visible").count() == 1000
    assert not paper.locator("nav").is_visible()
    assert not paper.locator("[data-name]:visible").count()
