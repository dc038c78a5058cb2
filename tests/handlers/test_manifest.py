import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import jsonschema
import pytest
import yaml
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot import handlers
from costa_bot.cli.main import main
from costa_bot.handlers.install.manifest import Manifest
from tests.servers.slack_rules import METHODS

TOP = Path(__file__).parents[2]
LONGEST = Manifest("c" * 31, agent_view=True, history=True)
WITHOUT_A_CALL = {"commands"}
BOTH = {"files:read", "im:history"}
BY_KIND_OF_CHANNEL = {"channels:history", "groups:history", "groups:read", "mpim:history"}
WRAPPERS = {"files_upload_v2": ["files.getUploadURLExternal", "files.completeUploadExternal"]}


def source():
    return "\n".join(file.read_text() for file in Path(handlers.__file__).parent.rglob("*.py"))


def methods_called():
    known = {name for name in vars(AsyncWebClient) if "_" in name.lstrip("_")[:-1]}
    called = set(re.findall(r"\.([a-z]\w+)\b", source())) & known
    by_name = re.findall(r'api_call\(\s*"([\w.]+)"', source())
    return {*by_name, *(m for name in called for m in WRAPPERS.get(name, [name.replace("_", ".")]))}


def test_manifest_yml_is_what_the_command_prints(capsys):
    assert main(["manifest"]) == 0
    assert capsys.readouterr().out == (TOP / "manifest.yml").read_text()


@pytest.mark.parametrize("manifest", [Manifest(), LONGEST])
def test_it_passes_slacks_schema(manifest, shared_data):
    schema = json.loads((shared_data / "slack" / "manifest.schema.1.0.0.json").read_text())
    jsonschema.validate(yaml.safe_load(manifest.as_yaml()), schema)


def test_it_asks_for_exactly_the_scopes_that_the_code_uses():
    needed = {METHODS[method].scope for method in methods_called()} - {None} | WITHOUT_A_CALL
    usual, full = (each.as_data()["oauth_config"]["scopes"] for each in (Manifest(), LONGEST))
    assert set(usual) == {"bot"}
    assert set(usual["bot"]) == needed - {"assistant:write"} - (set(full["user"]) - BOTH)
    # Slack itself requires assistant:write of an app with the agent view.
    assert {*full["bot"], *full["user"]} == needed | {"assistant:write"} | BY_KIND_OF_CHANNEL


@pytest.mark.parametrize("flag", ["--search", "--later", "--history"])
def test_the_user_token_comes_in_two_steps_that_only_read(flag, capsys):
    assert main(["manifest", flag]) == 0
    printed = yaml.safe_load(capsys.readouterr().out)
    scopes = printed["oauth_config"]["scopes"]["user"]
    events = printed["settings"]["event_subscriptions"].get("user_events")
    assert all(scope.endswith((":read", ":history")) for scope in scopes)
    if flag == "--history":
        assert {"search:read", "im:history", "reactions:read", "canvases:read"} < set(scopes)
        assert events == ["reaction_added"]
    else:
        assert (scopes, events) == (["search:read"], None)


def test_only_the_agent_view_subscribes_to_its_stop_event():
    usual, full = (each.as_data() for each in (Manifest(), LONGEST))
    events = {"app_home_opened", "message.im"}
    assert set(usual["settings"]["event_subscriptions"]["bot_events"]) == events
    assert set(full["settings"]["event_subscriptions"]["bot_events"]) - events == {
        "agent_session_stopped"
    }
    assert "agent_view" in full["features"].keys() - usual["features"].keys()


def test_every_shortcut_is_one_that_the_code_knows():
    for shortcut in Manifest().as_data()["features"]["shortcuts"]:
        assert source().count(f'"{shortcut["callback_id"]}"') > 1


def test_a_second_owner_gets_another_command_and_name(capsys):
    assert main(["manifest", "--command", "/Costa-Robin"]) == 0
    printed = yaml.safe_load(capsys.readouterr().out)
    assert printed["features"]["slash_commands"][0]["command"] == "/costa-robin"
    assert printed["display_information"]["name"] == "costa-robin"


@pytest.mark.parametrize("name", ["two words", "", "x" * 32, "a\nb: c"])
def test_a_name_that_slack_would_refuse_is_wrong_usage(name, capsys):
    assert main(["manifest", "--command", name]) == 2
    assert capsys.readouterr().out == ""


def test_the_link_holds_the_whole_manifest():
    query = parse_qs(urlsplit(LONGEST.link()).query)
    assert yaml.safe_load(query["manifest_yaml"][0]) == LONGEST.as_data()
