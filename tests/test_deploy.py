"""The service files start commands that exist. No supervisor runs here."""

import json
import plistlib
import re
import shlex
from datetime import date
from pathlib import Path

import yaml

from costa_bot.assistant.shell_verbs import Serve
from costa_bot.cli.arguments import parse

TOP = Path(__file__).parents[1]
DOCKERFILE = (TOP / "deploy" / "Dockerfile").read_text()


def test_systemd_and_launchd_start_the_bot():
    [unit] = re.findall(r"(?m)^ExecStart=(.*)", (TOP / "deploy" / "costa@.service").read_text())
    agent = plistlib.loads((TOP / "deploy" / "costa.plist").read_bytes())["ProgramArguments"][-1]
    for line in (unit, agent.removeprefix("exec ").partition(">>")[0]):
        program, *arguments = shlex.split(line)
        assert (Path(program).name, parse(arguments).verb) == ("costa", "serve")


def test_the_container_is_not_root_and_its_health_check_is_a_real_command():
    [check] = re.findall(r"(?m)^HEALTHCHECK .* CMD (.*)", DOCKERFILE)
    assert Serve.bind(" ".join(parse(json.loads(check)[1:]).words), None, date.today).check
    assert re.findall(r"(?m)^USER (.*)", DOCKERFILE) == ["costa"]


def test_the_root_and_the_state_outlive_the_container():
    service = yaml.safe_load((TOP / "deploy" / "compose.yaml").read_text())["services"]["costa"]
    notes, state = service["volumes"]
    assert f"COSTA_ROOT={notes['target']} COSTA_HOME={state.partition(':')[2]}" in DOCKERFILE


def test_all_that_the_image_copies_is_in_its_context():
    copied = {p for line in re.findall(r"(?m)^COPY (.*) \S+$", DOCKERFILE) for p in line.split()}
    assert copied == set(re.findall(r"(?m)^!(.*)", (TOP / ".dockerignore").read_text()))
    assert all((TOP / path).exists() for path in copied)
