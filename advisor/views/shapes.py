from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.accounts.access import Role, requires
from advisor.core.questions.wording import SHAPE_WORDS


@requires(Role.VIEWER)
def shapes(request: HttpRequest) -> HttpResponse:
    return render(request, "shapes/shapes.html", {"shapes": SHAPE_WORDS})
