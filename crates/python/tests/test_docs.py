"""Runs the Python that the manual shows. A page's blocks share their names."""

import re
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[3]
BLOCK = re.compile(r"^```python\n(.*?)^```$", re.DOTALL | re.MULTILINE)
PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md")]
BLOCKS = {page: BLOCK.findall(page.read_text(encoding="utf-8")) for page in sorted(PAGES)}


def test_the_manual_has_python() -> None:
    assert BLOCKS[REPOSITORY / "docs/researchers.md"]


@pytest.mark.parametrize("page", [it for it in BLOCKS if BLOCKS[it]], ids=lambda it: it.name)
def test_the_manuals_python_runs(page: Path) -> None:
    names: dict[str, object] = {}
    for block in BLOCKS[page]:
        exec(block, names)
