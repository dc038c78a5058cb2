import pytest

from tests.harness.folder import Folder
from tests.servers.script import say


@pytest.fixture
def told(ask, model):
    """All that the model is told for a message in a new conversation."""

    async def tell(text="hello"):
        model.will(say("Noted."))
        outcome = await ask(text, conversation=f"talk {len(model.requests)}")
        assert outcome.status == "done", outcome.text
        return model.last.everything

    return tell


@pytest.fixture
def results(ask, model):
    """The tool results of one turn."""

    async def run(*steps, text="go"):
        model.will(*steps, say("Done."))
        outcome = await ask(text)
        assert outcome.status == "done", outcome.text
        return [result["content"] for result in model.last.results]

    return run


@pytest.fixture
def findings(ask):
    """What `doctor` says of a path."""

    async def of(path):
        found = (await ask("!doctor")).data
        return " ".join(each["message"] for each in found if each["path"] == path)

    return of


@pytest.fixture
def personal(tmp_path):
    return Folder(tmp_path / "user" / ".agents")
