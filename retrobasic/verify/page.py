"""A comparison as one web page that needs nothing else."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

from retrobasic.phrasing import harmless
from retrobasic.verify import summary
from retrobasic.verify.alignment import aligned
from retrobasic.verify.comparing import Comparison
from retrobasic.verify.differences import Difference
from retrobasic.verify.printed import Span
from retrobasic.verify.words import letters

_STYLE = """
:root { color-scheme: light dark; --grave: #d1242f; --mild: #b58407; --well: #2a9147; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 90rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; overflow-wrap: anywhere; }
h2 { font-size: 1.1rem; margin-top: 2rem; }
.verdict { border-left: .4rem solid var(--grave); padding: .1rem 1rem; background: #8881; }
.verdict.passed { border-color: var(--well); }
.verdict.unjudged { border-color: var(--mild); }
table { border-collapse: collapse; width: 100%; table-layout: fixed; }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; }
tr { border-bottom: 1px solid #8884; }
th.narrow { width: 5.5rem; }
td.text { font: 13px/1.7 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
mark { color: inherit; background: #d4a72c55; border-radius: 2px; }
.behaviour h2 { color: var(--grave); }
.behaviour mark { background: var(--grave); color: white; font-weight: bold; }
.transcripts tr:has(td) { border: 0; }
.transcripts td { padding-block: 0; }
.accepted { opacity: .7; }
summary { margin-top: 2rem; cursor: pointer; font-weight: bold; }
"""


def web_page(comparison: Comparison, title: str = "Original and port") -> str:
    """The HTML of a page with the differences side by side, and both transcripts."""
    remarks = "".join(f"<p>{_text(clue)}</p>" for clue in summary.clues(comparison))
    notes = "".join(f"<p>Note: {_text(note)}.</p>" for note in comparison.notes)
    sections = "".join(_section(*section) for section in summary.sections(comparison))
    transcripts = "".join(_level_rows(comparison.original_transcript, comparison.port_transcript))
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(title)}</title>
<style>{_STYLE}</style>
<h1>{_text(title)}</h1>
<div class="verdict {comparison.verdict.name.lower()}">
<p><strong>{_text(summary.headline(comparison))}</strong></p>{remarks}{notes}
</div>
{sections}
<details open><summary>Both transcripts</summary>
<table class="transcripts"><tr><th>Original</th><th>Port</th></tr>
{transcripts}</table>
</details>
</html>
"""


def _section(title: str, differences: Mapping[Difference, int]) -> str:
    return f"""<section class="{title.lower()}"><h2>{title}</h2>
<table><tr><th class="narrow">Kind</th><th class="narrow">Line</th><th>Original</th>
<th class="narrow">Port line</th><th>Port</th></tr>
{"".join(map(_row, differences, differences.values()))}</table></section>
"""


def _row(difference: Difference, times: int) -> str:
    why = f"<br><em>{_text(difference.accepted)}</em>" if difference.accepted else ""
    return (
        f"<tr><td>{summary.label(difference, times)}</td>"
        f"<td>{'' if difference.line is None else difference.line}</td>"
        f'<td class="text">{_marked(difference.original, difference.original_marks)}</td>'
        f"<td>{difference.port_line or ''}</td>"
        f'<td class="text">{_marked(difference.port, difference.port_marks)}{why}</td></tr>\n'
    )


def _marked(text: str, marks: Sequence[Span]) -> str:
    parts = summary.marked(text, marks)
    return "".join(f"<mark>{escape(part)}</mark>" if mark else escape(part) for part, mark in parts)


def _level_rows(original: str, port: str) -> Iterator[str]:
    """Table rows that keep the transcripts level, wherever they say the same words."""
    ours, theirs = original.split("\n"), port.split("\n")
    for _, mine, yours in aligned(list(map(letters, ours)), list(map(letters, theirs))):
        yield f"<tr>{_cell(ours[mine])}{_cell(theirs[yours])}</tr>\n"


def _cell(rows: Sequence[str]) -> str:
    text = "".join(f"{_text(row)}\n" for row in rows)
    return f'<td class="text">{text}</td>'


def _text(text: str) -> str:
    return escape(harmless(text))
