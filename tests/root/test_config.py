from datetime import time

import pytest

from costa_bot.errors import CostaError
from costa_bot.root.config_loading import load_config, parse_config, private_warnings
from costa_bot.root.folder import Root
from costa_bot.root.view import View

CLEAN = """format = 1
timezone = "America/New_York"
emails = ["me@example.com", "me@example.org"]
private = ["hr/**"]
personal_agents = true

[folders]
one_on_ones = "Team/Notes"

[schedule]
brief = "07:30"
eod = "17:30"
days = ["mon", "tue", "wed", "thu", "fri"]

[prices.Local-Model]
input = 1
output = 2
"""
WEEK = '["mon", "tue", "wed", "thu", "fri"]'


def refusal(root, text):
    root.write("costa.toml", text)
    with pytest.raises(CostaError, match=r"costa\.toml") as raised:
        load_config(root.path)
    return str(raised.value)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("format", "\ufeffformat"),
        ("\n", "\r\n"),
        ("private", "Private"),
        ("[folders]", "[FOLDERS]"),
        ("one_on_ones", "One-on-ones"),
        ("personal_agents", "personalAgents"),
        ("timezone", "time_zone"),
        ("Team/Notes", "Team/Notes\u200b\xa0"),
        ("America/New_York", "america/new york "),
        ('["me@example.com", "me@example.org"]', '"me@example.com; me@example.org"'),
        ('["hr/**"]', '" hr/** "'),
        ('"Team/Notes"', r"'.\Team\Notes\'"),
        *(('"07:30"', typed) for typed in ('"7:30"', '"7.30 AM"', '"0730"', '"7h30"', "07:30:00")),
        *(("17:30", typed) for typed in ("5:30pm", "5.30 p.m.", "5:30\u202fPM", "17:30:00")),
        (WEEK, '["Monday", "Tues", "WED.", "Thurs", "fr"]'),
        *((WEEK, f'"{typed}"') for typed in ("Mon-Fri", "Monday to Friday", "weekdays")),
        (WEEK, '"Mondays, Tue \u2013 Thu and Fri"'),
    ],
)
def test_a_file_as_people_type_it_means_the_same(root, clean, typed):
    root.write("costa.toml", CLEAN.replace(clean, typed))
    assert load_config(root.path) == parse_config(CLEAN)


def test_the_clean_file_means_what_it_says():
    config = parse_config(CLEAN)
    assert (config.zone.key, config.folders.one_on_ones) == ("America/New_York", "Team/Notes")
    assert (config.schedule.brief, config.schedule.eod) == (time(7, 30), time(17, 30))
    assert (list(config.prices), list(config.unknown_keys())) == (["Local-Model"], [])


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ('brief = "12 am"', time(0)),
        ('brief = "12:15 pm"', time(12, 15)),
        ('eod = "05:30"', time(5, 30)),
        ("eod = false", None),
        ('days = "Sun-Tue"', ("mon", "tue", "sun")),
    ],
)
def test_the_edges_of_the_clock_and_the_week(line, value):
    assert getattr(parse_config(f"[schedule]\n{line}").schedule, line.split()[0]) == value


@pytest.mark.parametrize(
    ("clean", "typed", "said"),
    [
        ('"hr/**"', "\u201chr/**\u201d", "curly quotes"),
        ("private =", "private\xa0=", "non-breaking space"),
        ("private =", "private:", "not a colon"),
        ("hr/**", r"hr\pay", "backslash"),
        ("hr/**", r"hr\team", "backslash"),
        ('["hr/**"]', "true", "private: write a list"),
        ("format", "```toml\nformat", "code fence"),
        ("true", "True", "lower case"),
        ('"America/New_York"', "America/New_York", "double quotes"),
        ("America/New_York", "EST", "no summer time"),
        ("America/New_York", "UTC+2", "is no time zone"),
        ("America/New_York", "America", "is no time zone"),
        ("17:30", "5:30", "morning or evening"),
        ("17:30", "17:30 am", "no time of day"),
        ("07:30", "25:00", "no time of day"),
        ('"07:30"', "7.30", "in quotes"),
        ('"mon"', '"monthly"', '"monthly" is no day'),
        ("Team/Notes", "../Notes", "inside the root"),
        ("format = 1", 'Format = "2"', "Upgrade COSTA"),
        ("format = 1", 'PRIVATE = ["legal"]', "twice"),
        ("format = 1", "sync = true", "write [sync]"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(root, clean, typed, said):
    assert said in refusal(root, CLEAN.replace(clean, typed))


@pytest.mark.parametrize(
    "start",
    [
        *("privat", "pirvate", "prviate", "private_folders", "exclude", "[privacy]\nfolders"),
        *("[folders]\nprivate", "[prices.local]\nprivate", "[mine]\nPrivate", "[private]\npaths"),
    ],
)
def test_a_misspelt_or_misplaced_private_key_stops_everything(root, start):
    assert "private" in refusal(root, f'{start} = ["hr/**"]')


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("legal/**, hr/**", "hr/pay.md"),
        ("legal; hr", "hr/pay.md"),
        ("legal/ hr/", "hr/pay.md"),
        ("{legal,hr}/**", "hr/pay.md"),
        ("\u201chr/**\u201d", "hr/pay.md"),
        ("ROOT/hr", "hr/pay.md"),
        ("root/hr/**", "hr/pay.md"),
        ("[HR] reviews/**", "[HR] reviews/pay.md"),
        ("pay\xa0reviews/**\u200b", "pay reviews/ann.md"),
        ("Okafor, Ben.md", "Okafor, Ben.md"),
    ],
)
def test_a_pattern_hides_what_its_writer_meant_and_no_more(root, pattern, path):
    root.write(path, "Pay")
    root.configure(f'private = ["{pattern.replace("ROOT", str(root.path))}"]')
    view = View(Root.open(root.path))
    assert (view.shows(path), view.shows("Ben.md")) == (False, True)


def test_other_unknown_keys_are_only_named():
    config = parse_config('colour = "red"\nprovider = "x"\n[Limits]\nprice = 1')
    assert list(config.unknown_keys()) == ["colour", "provider", "limits.price"]


@pytest.mark.parametrize("target", [None, "not-mounted.toml"])
def test_a_misnamed_or_unreachable_file_is_not_taken_for_none(root, target):
    (root.path / "costa.toml").rename(root.path / "costa.toml.txt")
    if target:
        (root.path / "costa.toml").symlink_to(target)
    with pytest.raises(CostaError, match="cannot be read" if target else "Rename it"):
        load_config(root.path)


def test_a_pattern_that_hides_nothing_is_named(root):
    root.write("people/hr/pay.md", "Pay")
    (root.path / "legal").mkdir()
    root.configure('private = ["hr/**", "HR", "legal/**", "poeple/**", "people/*/*.md"]')
    assert [warning.split("`")[3] for warning in private_warnings(root.path)] == [
        "hr/**",
        "poeple/**",
    ]
