"""What follows a keystroke costs several keystrokes' worth of work. On a busy server it waits, so that typing needn't.

The draws and flips come first, one request at a time. The ladder comes only when no draws are waiting.
"""

import threading
from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse

from advisor.server.keystrokes_first import answering_a_keystroke, pause_for_keystrokes

DRAWS, LADDER = "draws", "ladder"
LONGEST_QUEUE = 1.0  # seconds. After that the page asks again, and the thread is free for others
_following_up = threading.Lock()
_queue: set[HttpRequest] = set()


def part_asked_for(request: HttpRequest) -> str:
    """Empty when it asks for all of the results."""
    return request.GET.get("part", "") if request.htmx and request.method == "GET" else ""  # type: ignore[attr-defined]


def one_follow_up_at_a_time(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def sparing(request: HttpRequest, **arguments: object) -> HttpResponse:
        if not request.htmx:  # type: ignore[attr-defined]
            return view(request, **arguments)
        if request.method == "POST":
            with answering_a_keystroke():
                return view(request, **arguments)
        if not _takes_its_turn(request):
            return HttpResponse(status=204, headers={"HX-Trigger": "busy", "Cache-Control": "no-store"})
        try:
            pause_for_keystrokes()
            return view(request, **arguments)
        finally:
            _following_up.release()

    return sparing


def _takes_its_turn(request: HttpRequest) -> bool:
    if part_asked_for(request) == LADDER:
        return not _queue and _following_up.acquire(blocking=False)
    _queue.add(request)
    try:
        return _following_up.acquire(timeout=LONGEST_QUEUE)
    finally:
        _queue.discard(request)
