"""The root as the owner's own verbs see it: private files too."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import TypeVar

from costa_bot.assistant.outcome import Outcome
from costa_bot.assistant.run import Run
from costa_bot.errors import CostaError, UsageError
from costa_bot.root.view import View
from costa_bot.sources.people import Person, load_people

A = TypeVar("A")


class _OwnersView(View):
    def shows(self, path: str) -> bool:
        real = self.root.resolve(path)
        return real is not None and not self.root.hides_name(real)


def owners_view(run: Run) -> View:
    """A view with the private files too. Never use it for a prompt.

    Name whatever it shows in `Outcome.sources`, which keeps that answer from the model later.
    """
    config = run.root.config.model_copy(update={"private": ()})
    return _OwnersView(replace(run.root, config=config))


def naming(view: View, person: Person) -> tuple[str, ...]:
    """The files that a person's name comes from."""
    return tuple(filter(None, (person.page, *person.files[-1:]))) or (view.root.tasks,)


def discreet(handler: Callable[[Run, A], Outcome]) -> Callable[[Run, A], Outcome]:
    """Wraps a handler so that its refusals have sources, as they may quote a private task."""

    @wraps(handler)
    def handle(run: Run, args: A) -> Outcome:
        view = owners_view(run)
        try:
            return handler(run, args)
        except UsageError:
            raise
        except CostaError as error:
            names = (path for person in load_people(view).all for path in naming(view, person))
            return run.outcome(str(error), "failed", sources=(run.root.tasks, *names))

    return handle
