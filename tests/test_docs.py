import re
from pathlib import Path

import pytest

from costa_bot.assistant.reference import reference
from costa_bot.root.config import Config
from costa_bot.settings import Settings

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def test_the_command_reference_is_current():
    assert (PROJECT / "docs" / "commands.md").read_text("utf-8") == reference(), "Run `make docs`."


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_key_of_costa_toml_is_described():
    page = (PROJECT / "docs" / "root.md").read_text("utf-8")
    keys = []
    for name, value in Config(schedule={}, sync={}).model_dump(warnings=False).items():
        keys += [f"{name}.{key}" for key in value] if isinstance(value, dict) else [name]
    assert [key for key in keys if f"`{key}`" not in page] == []


def test_every_variable_is_described():
    page = (PROJECT / "docs" / "settings.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_a_heading_find_it(page):
    for target, anchor in re.findall(r"\]\(([\w./]*)#([^)]+)\)", page.read_text("utf-8")):
        text = (page.parent / target if target else page).read_text("utf-8")
        headings = re.findall(r"(?m)^#+ (.+)", text.lower())
        assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
