"""The home page: start a review, open an example or a file, or go back to a decision."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.schema import DocumentError
from advisor.examples import EXAMPLES
from advisor.files.errors import FileError
from advisor.forms.home import NewReviewForm, OpenFileForm
from advisor.models import Decision
from advisor.services.decisions import start_review
from advisor.services.importing import AlreadyHere, import_file
from advisor.services.trial_setup import begin_example

PER_PAGE = 8


@requires(Role.VIEWER)
def home(request: HttpRequest) -> HttpResponse:
    problems: list[str] = []
    if request.method == "POST":
        try:
            return _begin(request)
        except AlreadyHere as known:
            messages.info(request, str(known))
            return redirect(known.record)
        except (FileError, DocumentError) as error:
            problems = str(error).splitlines()
    archived = "archived" in request.GET
    decisions = Decision.objects.filter(archived=archived).select_related("record").order_by("-updated_at")
    page = Paginator(decisions.defer("draft", "draft_before_what_if"), PER_PAGE).get_page(request.GET.get("page"))
    context = {"examples": EXAMPLES, "page": page, "archived": archived, "problems": problems}
    context |= {"new_review_form": NewReviewForm(request.POST), "open_file_form": OpenFileForm()}
    return render(request, "home/home.html", context, status=400 if problems else 200)


def _begin(request: HttpRequest) -> HttpResponse:
    actor, posted = actor_name(request), request.POST
    if "open" in posted:
        upload = OpenFileForm(files=request.FILES)["file"].data
        if upload is None:
            raise FileError("Choose a file first.")
        opened = import_file(upload, actor)
        messages.success(request, f"Opened “{opened.title}”.")
        return redirect(opened)
    if posted.get("example") in EXAMPLES:
        return redirect(begin_example(posted["example"], actor))
    decision = start_review(NewReviewForm(posted).typed("title"), actor)
    return redirect("board", decision.pk) if "several" in posted else redirect(decision)
