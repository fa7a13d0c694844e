"""The Python examples in the docs run, and the links lead somewhere."""

import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
PAGES = [*sorted(PROJECT.glob("*.md")), *sorted(PROJECT.glob("docs/*.md"))]


def found(pattern):
    return [
        pytest.param(page, text, id=f"{page.name}-{number}")
        for page in PAGES
        for number, text in enumerate(re.findall(pattern, page.read_text("utf-8"), re.DOTALL))
    ]


@pytest.mark.parametrize(("page", "example"), found(r"```python\n(.*?)```"))
def test_a_python_example_runs_and_its_assertions_hold(page, example):
    assert "assert" in example, "an example should show what it gives"
    exec(compile(example, page.name, "exec"), {"__name__": "example"})


@pytest.mark.parametrize(
    ("page", "target"), found(r"\]\((?!https?:)([\w./-]+[./]\w+|LICENSE)[^)]*\)")
)
def test_a_link_leads_to_a_file(page, target):
    assert (page.parent / target).exists()


@pytest.mark.parametrize(("page", "link"), found(r"\]\(([\w./-]*)#([^)]+)\)"))
def test_a_link_to_a_section_finds_its_heading(page, link):
    file, anchor = link
    text = (page.parent / (file or page.name)).read_text("utf-8")
    headings = re.findall(r"(?m)^#+ (.*)", text.lower())
    assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
