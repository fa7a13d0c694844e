"""Proving a port true, and testing a listing and its dice. The names in `__all__` are public.

Start from the first module of each group.

`diff`
    comparing     runs both sides, and gathers what the modules below find
    pairing       what is compared, and how strictly
    accepting     the file of intended differences
    summary       the result in words; `page` puts it in HTML

  Running one side
    trace         all that it did; `printed` is its text, with the line behind each part
    recording     traces a listing or a bundled port, with `authors` and `scratch_disk`
    scripts       traces a Python script, which runs under `harness` in another process
    readings      gives a port the original's clock
    ranges        reads a draw's range from the code, with `formulas`

  Comparing two traces, to give `differences`
    by_screens    the screens, at each request for a key
    by_texts      transcripts and printouts, either `by_rows` or `by_words`
    words         when two texts agree; `alignment` lines them up
    crossings     a wrong branch behind rewording
    endings       how the runs ended
    draws         their random numbers

`fuzz`
    fuzzing       shares out the runs
    exploring     chooses which key scripts to build on
    answers       makes up the keys, for the `questions` that the listing asks
    trials        one run, and its symptoms
    shrinking     shortens a finding's keys
    tally         adds up the runs into the report

`rng`
    streams       the numbers in bulk
    quality       the test of them, from what `measuring` counts
    congruence    both generators as arithmetic on arrays

`audit`
    auditing      judges each game
    printouts     reads the games from the text
    sequences     searches the 65,536 sequences

Shared: `source` is a listing as words, and `verdict` what a check concludes. `congruence`,
`measuring` and `sequences` load numpy, so they are imported only at need.
"""

from retrobasic.verify.auditing import Audit, audit
from retrobasic.verify.comparing import Comparison, diff
from retrobasic.verify.fuzzing import fuzz
from retrobasic.verify.page import web_page
from retrobasic.verify.quality import RngReport, examine_rng
from retrobasic.verify.streams import random_numbers
from retrobasic.verify.tally import FuzzReport
from retrobasic.verify.verdict import Verdict

__all__ = [
    "Audit",
    "Comparison",
    "FuzzReport",
    "RngReport",
    "Verdict",
    "audit",
    "diff",
    "examine_rng",
    "fuzz",
    "random_numbers",
    "web_page",
]
