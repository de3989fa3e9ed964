from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from advisor.access import Role, requires
from advisor.core.wording import SHAPE_WORDS


@requires(Role.VIEWER)
def shapes(request: HttpRequest) -> HttpResponse:
    return render(request, "shapes/shapes.html", {"shapes": SHAPE_WORDS})
