"""The host's window, and the loop that feeds its events to the calculator."""

from retrobasic.frontends.calculator.calculator import TITLE, Calculator
from retrobasic.frontends.calculator.canvas import FACE, HEIGHT, WIDTH, Rect
from retrobasic.frontends.calculator.form import Form
from retrobasic.frontends.desktop import open_video, open_window
from retrobasic.frontends.surfaces import crisply_scaled, pygame
from retrobasic.wargames import DiceSource

_SCALES = (2, 1.5, 1)
_SHARE_OF_DESKTOP = 0.9
_KEY_REPEAT_MS = (350, 50)
_HOLD_DELAY_MS, _HOLD_REPEAT_MS = 350, 90
_STILL_HELD = pygame.event.custom_type()
_BUSY_WAIT_MS, _IDLE_WAIT_MS = 5, 250
_COMMAND_KEYS = pygame.KMOD_CTRL | pygame.KMOD_GUI


def run_calculator(form: Form, dice: DiceSource, at_menu: bool) -> None:
    """Returns when the window is closed. Raises Unavailable if none can open."""
    open_video()
    try:
        open_window(TITLE, "AA", _window_size())
        pygame.key.set_repeat(*_KEY_REPEAT_MS)
        calculator = Calculator(form, dice, at_menu)
        changed = True
        while calculator.pages:
            if calculator.attend() or changed:
                _show(calculator.draw())
            wait = _BUSY_WAIT_MS if calculator.pages[-1].busy else _IDLE_WAIT_MS
            events = [pygame.event.wait(wait), *pygame.event.get()]
            changed = events[0].type != pygame.NOEVENT
            for event in events:
                if calculator.pages:
                    _handle(calculator, event)
    finally:
        pygame.time.set_timer(_STILL_HELD, 0)
        pygame.display.quit()


def _window_size() -> tuple[int, int]:
    width, height = pygame.display.get_desktop_sizes()[0]
    room = _SHARE_OF_DESKTOP * min(width / WIDTH, height / HEIGHT)
    scale = next((scale for scale in _SCALES if scale <= room), room)
    return round(WIDTH * scale), round(HEIGHT * scale)


def _picture_area() -> Rect:
    return Rect(0, 0, WIDTH, HEIGHT).fit(pygame.display.get_surface().get_rect())


def _show(picture: pygame.Surface) -> None:
    window, area = pygame.display.get_surface(), _picture_area()
    window.fill(FACE)
    if area:
        window.blit(crisply_scaled(picture, area.size), area)
    pygame.display.flip()


def _on_canvas(position: tuple[int, int]) -> tuple[int, int]:
    area = _picture_area()
    x, y = position[0] - area.x, position[1] - area.y
    return x * WIDTH // max(1, area.width), y * HEIGHT // max(1, area.height)


def _handle(calculator: Calculator, event: pygame.event.Event) -> None:
    match event.type:
        case pygame.QUIT:
            calculator.pages.clear()
        case pygame.MOUSEMOTION:
            calculator.point(*_on_canvas(event.pos))
        case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
            calculator.click(*_on_canvas(event.pos))
            pygame.time.set_timer(_STILL_HELD, _HOLD_DELAY_MS, loops=1)
        case kind if kind == _STILL_HELD and pygame.mouse.get_pressed()[0]:
            calculator.hold()
            pygame.time.set_timer(_STILL_HELD, _HOLD_REPEAT_MS, loops=1)
        case pygame.MOUSEWHEEL:
            calculator.point(*_on_canvas(pygame.mouse.get_pos()))
            calculator.turn_wheel(event.y)
        case pygame.KEYDOWN if _is_a_keystroke(event):
            calculator.press(event.key, event.unicode, bool(event.mod & pygame.KMOD_SHIFT))


def _is_a_keystroke(event: pygame.event.Event) -> bool:
    """Some keyboards need Shift for digits, and pressing it must not end the number."""
    return not event.mod & _COMMAND_KEYS and event.key not in (pygame.K_LSHIFT, pygame.K_RSHIFT)
