import re

import pytest

import keyword_reference
from retrobasic.gwbasic import tokens as gwbasic_tokens
from retrobasic.ts1000 import tokens as ts1000_tokens

PAGES = keyword_reference.pages()
OPERATORS = {"AND", "OR", "NOT", "XOR", "EQV", "IMP", "MOD"}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_page_is_up_to_date(path):
    assert path.read_text(encoding="utf-8") == PAGES[path], "run tools/keyword_reference.py"


@pytest.mark.parametrize(
    ("path", "tokens"), list(zip(PAGES, [gwbasic_tokens, ts1000_tokens], strict=True))
)
def test_every_keyword_is_described(path, tokens):
    keywords = {word.rstrip("(") for word in tokens.TOKENS if word[0].isalpha()}
    assert keywords - OPERATORS <= set(
        re.findall(r"[A-Z]+\$?", PAGES[path].replace("FNname", "FN"))
    )
    assert "|  |" not in PAGES[path]
