"""Every case. What counts as right is model-labelled."""

from benchmarks.evaluation.cases import (
    director,
    director_artefacts,
    museum,
    museum_artefacts,
    sample,
)

CASES = (
    *director.CASES,
    *director_artefacts.CASES,
    *museum.CASES,
    *museum_artefacts.CASES,
    *sample.CASES,
)
