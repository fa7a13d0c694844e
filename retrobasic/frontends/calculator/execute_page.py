"""The Execute screen, where the battle is fought with dice."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from textwrap import shorten

from retrobasic.frontends.calculator import canvas as look
from retrobasic.frontends.calculator.background import Background
from retrobasic.frontends.calculator.canvas import LINE, Canvas, Colour, Rect
from retrobasic.frontends.calculator.odds_panel import VERDICT_COLOURS
from retrobasic.frontends.calculator.page import (
    BUTTON_ROW,
    MARGIN,
    Page,
    draw_notice,
    side_by_side,
    wrapped,
)
from retrobasic.frontends.calculator.widgets import Button, Widget
from retrobasic.frontends.pixels import LETTER_WIDTH
from retrobasic.wargames import DiceSource
from retrobasic.wargames.battle import Battle, Fight, Result, Verdict, top_ten, wording
from retrobasic.wargames.battle.calculation import TOP
from retrobasic.wargames.battle.editions import ROLES
from retrobasic.wargames.battle.fight import HALLS_SAMPLE, wins_in
from retrobasic.wargames.battle.forces import briefly
from retrobasic.wargames.figures import percent

_LOG = Rect(MARGIN, 40, 476, 520)
_TALLY = Rect(508, 40, 484, 520)
_LOG_LINES = 25
_RANK_STEP = 18
_SECONDS_A_FRAME = 0.03
_SHORT_VERDICTS = {
    Verdict.ATTACKER_WINS: "Attacker:",
    Verdict.DEFENDER_WINS: "Defender:",
    Verdict.BOTH_DESTROYED: "Both destroyed",
    Verdict.STALEMATE: "Stalemate:",
    Verdict.RETREATS: "Retreat:",
}


class ExecutePage(Page):
    title = "Execute"
    hint = "Underlined letters are keys. The wheel or Page Up shows earlier rounds. Esc goes back."
    first_focus = "OneRound"

    def __init__(self, stack: list[Page], battle: Battle, dice: DiceSource) -> None:
        super().__init__(stack)
        self._fight = Fight(battle, dice)
        self._sampler = Fight(battle, dice)
        self._aim = wording.aim_of(battle)
        self._sample: Counter[Result] = Counter()
        self._to_fight = 0
        self._lists_top_ten = False
        self._exact: Background[list[tuple[Result, float]]] = Background()
        self._lines_back = 0

    @property
    def busy(self) -> bool:
        return self._to_fight > 0 or self._exact.busy

    def widgets(self) -> list[Widget]:
        # One thing at a time, so that a seed gives the same dice however fast the player is.
        idle = not self._to_fight
        undecided = idle and not self._fight.result
        buttons: list[tuple[str, Callable[[], object], bool, str]] = [
            ("&OneRound", self._fight.one_round, undecided, "Fight one more round."),
            ("&Complete Battle", self._fight.complete, undecided, "Fight on to the end."),
            ("&Exec 10K", partial(self._start_sample, False), idle, "Fight 10,000 whole battles."),
            ("&TopTen", partial(self._start_sample, True), idle, "List their commonest results."),
            ("&Reset", self._reset, True, "Put both forces back as they were."),
            ("&Done", self.close, True, "Back to the set-up screen."),
        ]
        why_not = "The battle is over. Reset starts it again." if idle else "Fighting..."
        areas = side_by_side(BUTTON_ROW, len(buttons))
        return [
            Button(area, label, action, enabled=enabled, hint=hint if enabled else why_not)
            for area, (label, action, enabled, hint) in zip(areas, buttons, strict=True)
        ]

    def attend(self) -> bool:
        """Fight a frame's worth of the 10,000, so that the player sees the figure settle."""
        sampling, deadline = self._to_fight > 0, time.monotonic() + _SECONDS_A_FRAME
        while self._to_fight and time.monotonic() < deadline:
            self._sample[self._sampler.complete()] += 1
            self._sampler.reset()
            self._to_fight -= 1
        return self._exact.attend() or sampling

    def scroll(self, lines: int) -> None:
        self._lines_back = max(0, self._lines_back + lines)

    def close(self) -> None:
        self._exact.abandon()
        super().close()

    def draw(self, canvas: Canvas) -> None:
        self._draw_log(canvas, canvas.panel(_LOG))
        room = canvas.panel(_TALLY)
        if not self._sample:
            draw_notice(canvas, room, "Exec 10K and TopTen fight 10,000 battles from the start.")
        elif self._lists_top_ten:
            self._draw_top_ten(canvas, room)
        else:
            self._draw_wins(canvas, room)

    def _reset(self) -> None:
        self._fight.reset()
        self._lines_back = 0
        self.focus = self.first_focus

    def _start_sample(self, lists_top_ten: bool) -> None:
        self._sample.clear()
        self._to_fight, self._lists_top_ten = HALLS_SAMPLE, lists_top_ten
        if lists_top_ten and self._exact.answer is None and not self._exact.busy:
            self._exact.ask(partial(top_ten, self._fight.battle))

    def _draw_log(self, canvas: Canvas, room: Rect) -> None:
        lines = [
            (line, ink) for text, ink in self._log() for line in wrapped(text, room, "  ") or [""]
        ]
        hidden = max(0, len(lines) - _LOG_LINES)
        self._lines_back = min(self._lines_back, hidden)
        first = hidden - self._lines_back
        for row, (line, ink) in enumerate(lines[first : first + _LOG_LINES]):
            canvas.text(line, room.x, room.y + row * LINE, ink)
        if hidden:
            scale = room.height / len(lines)
            canvas.fill(
                Rect(room.right + 4, room.y + first * scale, 4, _LOG_LINES * scale), look.SHADOW
            )

    def _log(self) -> Iterator[tuple[str, Colour]]:
        fight = self._fight
        for role in ROLES:
            yield f"{role.title()}: {fight.battle.forces[role]}", look.SIDE_COLOURS[role]
        for each in fight.rounds:
            yield "", look.BLACK
            yield f"Round {each.number}", look.BLACK
            for line in wording.fire_of(each):
                yield line, look.MUTED
            for role in ROLES:
                yield wording.left_after(each, role), look.SIDE_COLOURS[role]
        if fight.result:
            yield "", look.BLACK
            yield wording.ending_of(fight.result).upper(), VERDICT_COLOURS[fight.result.verdict]

    def _draw_wins(self, canvas: Canvas, room: Rect) -> None:
        battles = self._sample.total()
        wins = wins_in(self._sample)
        canvas.text(self._aim, room.centerx, room.y + 110, align="centre")
        canvas.text(f"{wins:,}", room.centerx, room.y + 136, look.NAVY, "centre", size=4)
        share = f"of {battles:,} battles: {percent(wins / battles)}"
        canvas.text(share, room.centerx, room.y + 206, align="centre")
        verdicts = Counter(result.verdict for result in self._sample.elements())
        for row, (verdict, count) in enumerate(verdicts.most_common()):
            top, ink = room.y + 270 + row * LINE, VERDICT_COLOURS[verdict]
            canvas.text(wording.VERDICTS[verdict], room.x + 110, top, ink)
            canvas.text(f"{count:,}", room.right - 110, top, ink, "right")

    def _draw_top_ten(self, canvas: Canvas, room: Rect) -> None:
        sampled = [(result, f"{count:,}") for result, count in self._sample.most_common(TOP)]
        _draw_ranking(canvas, room, f"Top ten of {self._sample.total():,} battles", sampled)
        lower, exact = Rect(room.x, room.centery, room.width, room.height // 2), self._exact.answer
        if isinstance(exact, list):
            _draw_ranking(canvas, lower, "Top ten, exact", [(r, percent(p)) for r, p in exact])
        else:
            draw_notice(canvas, lower, f"{exact}." if exact else self._exact.status)


def _draw_ranking(canvas: Canvas, area: Rect, title: str, rows: list[tuple[Result, str]]) -> None:
    canvas.text(title, area.x, area.y)
    canvas.fill(Rect(area.x, area.y + LINE, area.width, 1), look.SHADOW)
    left = area.x + 8 * LETTER_WIDTH
    for row, (result, figure) in enumerate(rows):
        top = area.y + 28 + row * _RANK_STEP
        survivors = wording.survivors_of(result, briefly)
        text = f"{_SHORT_VERDICTS[result.verdict]} {survivors}"
        canvas.text(figure, left - LETTER_WIDTH, top, align="right")
        fitted = shorten(text, (area.right - left) // LETTER_WIDTH, placeholder="...")
        canvas.text(fitted, left, top, VERDICT_COLOURS[result.verdict])
