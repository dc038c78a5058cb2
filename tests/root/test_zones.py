import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costa_bot.root import stamps
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from costa_bot.root.zones import Zone, zone

ZONES = {
    Zone.DENIED: "../x.md /x.md .GIT/x.md .env.md a/.b/x.md Costa.toml HR/x.md a/../hr/x.md "
    "secret.md out/x.md to-secret.md .agents/.x.md ~/x.md ~/.agents/x.md",
    Zone.READ_ONLY: "Saved/x.md calendar/x.md x.py run.md ignored.md",
    Zone.STEERING: "AGENT.MD a/agents.md .cursorrules .agents/x.md context/agents/a/agent.json "
    "linked.md team/new.md",
    Zone.NOTES: "tasks.md a/b.txt saved.md hrs/x.md",
}


@pytest.fixture
def opened(root, tmp_path):
    root.configure('private = ["hr/**", ""]')
    root.write("secret.md", "\ufeff---\r\nprivate: true\r\n")
    root.write("run.md", "").chmod(0o755)
    links = {"out": tmp_path, "to-secret.md": "secret.md", "CLAUDE.md": "linked.md"}
    for link, target in {**links, "context/agents/team": "../../team"}.items():
        (root.path / link).symlink_to(target)
    return Root.open(root.path)


@pytest.mark.parametrize("expected", ZONES)
def test_each_path_is_in_its_zone(opened, expected):
    for path in ZONES[expected].split():
        assert zone(opened, path, "ignored.md".__eq__) == expected, path
        assert View(opened).shows(path) == (expected != Zone.DENIED), path


parts = st.sampled_from(["..", ".", "", "out", "root", ".git", "HR", "a", "Agent.md", "x.md", "\0"])


@given(st.lists(parts | st.text(max_size=3), max_size=5).map("/".join))
def test_no_spelling_reaches_what_is_off_limits(opened, path):
    if (found := zone(opened, path)) != Zone.DENIED:
        real = (opened.path / path).resolve().relative_to(opened.path)
        assert ".git" not in real.parts and real.parts[:-1][:1] != ("HR",)
        assert found != Zone.NOTES or (real.name.endswith(".md") and str(real) != "Agent.md")


def test_no_listing_names_what_is_hidden(root, opened):
    root.write("hr/x.md", "")
    assert [opened.walk(folder) for folder in (".git", "hr", "out", "..")] == [[]] * 4


def test_a_remembered_listing_is_never_stale(root, opened, monkeypatch):
    monkeypatch.setattr(stamps, "SETTLE_NS", -1)
    folder = root.write("a/one.md", "").parent
    os.utime(folder, (0, 0))
    assert opened.walk("a") == ["a/one.md"]
    (folder / "one.md").rename(folder / "two.md")
    assert opened.walk("a") == ["a/two.md"]
    root.write("costa.toml", 'private = ["two.md"]')
    assert Root.open(root.path).walk("a") == []


@pytest.mark.parametrize("pattern", ["hr/**", "hr", "./hr/*.md", "hr/pay.md"])
def test_a_private_link_hides_what_it_leads_to(root, pattern):
    root.configure(f'private = ["{pattern}"]')
    root.write("people/[hr]/pay.md", "")
    (root.path / "hr").symlink_to("people/[hr]")
    opened = Root.open(root.path)
    assert zone(opened, "hr/pay.md") == zone(opened, "people/[hr]/pay.md") == Zone.DENIED
    assert opened.walk("people") == []
