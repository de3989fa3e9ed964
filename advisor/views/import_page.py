"""The one page that takes files in: it reads them, shows its reading, and stores that only once the team agrees."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, TypeVar

from django import forms
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from advisor.drafts.draft import Draft
from advisor.files.errors import FileError
from advisor.files.mapping import FileMapping, Question, Reading, Unsettled, Vocabulary
from advisor.forms.file_mapping import MappingForm
from advisor.forms.importing import UploadForm
from advisor.pilots import Results
from advisor.runlogs import Log
from advisor.services import mappings
from advisor.services.uploads import Expired, Upload
from advisor.views.responses import render_either

Found = TypeVar("Found", Log, Results)
Context = dict[str, Any]

PROGRESS_STEP = 2  # percent. Each report is a write to the disk
EXPIRED = "That preview has expired, so nothing was stored. Choose the files again."
READ_AGAIN = "You changed how the files are read, so nothing is stored yet. Check this reading, and then use it."


@dataclass(frozen=True)
class Preview(Generic[Found]):
    """One reading of an upload. What is stored is its `found`, so it is just what the page showed."""

    names: list[str]
    headers: str  # their digest
    said: FileMapping
    is_remembered: bool = False
    reading: Reading | None = None  # None for files that no mapping could mend
    found: Found | None = None
    questions: list[Question] = field(default_factory=list)
    error: str = ""

    def to_be_read(self, said: FileMapping, is_remembered: bool) -> "Preview[Found]":
        return Preview(self.names, self.headers, said, is_remembered)


class ImportPage(ABC, Generic[Found]):
    kind: ClassVar[str]  # under which its mappings are remembered
    vocabulary: ClassVar[Vocabulary]
    template: ClassVar[str]  # of its totals

    def __init__(self, request: HttpRequest, draft: Draft, back: str, context: Context) -> None:
        self.request, self.posted, self.back, self.context = request, request.POST, back, context
        task = draft.get("task", {})
        rate = task.get("dollar_rate")
        self.own_rate = (task.get("currency", "USD"), rate) if isinstance(rate, int | float) else ("USD", 1)
        self.upload_form = UploadForm(token=self.posted.get("token", ""))
        self.progress_token = self.upload_form.initial["token"]

    @abstractmethod
    def read(self, files: list[Any], mapping: FileMapping, progress: Callable[[float], None]) -> Found: ...

    @abstractmethod
    def totals(self, found: Found) -> Context: ...

    @abstractmethod
    def use_form(self, data: Any, found: Found) -> forms.Form:
        """What is asked under the reading."""

    @abstractmethod
    def use(self, found: Found, form: Any) -> None:
        """Raises ValueError, with a sentence."""

    def asks_the_same(self, before: Found, after: Found) -> bool:
        """Whether what was typed under one reading still holds under another."""
        return True

    def respond(self) -> HttpResponse:
        try:
            shown = self._answer() if self.request.method == "POST" else {}
        except Expired:
            shown = {"error": EXPIRED}
        if isinstance(shown, HttpResponse):
            return shown
        page = {"form": self.upload_form, "token": self.progress_token, "back": self.back, "kind": self.kind}
        context = self.context | page | shown
        return render_either(self.request, "importing/page.html", "importing/_preview.html", context)

    def _answer(self) -> HttpResponse | Context:
        owner = f"{self.request.session.setdefault('uploader', secrets.token_hex(16))} {self.request.path}"
        token = self.posted.get("use") or self.posted.get("preview")
        if not token:
            return self._take_in(owner)
        upload = Upload(owner, token)
        if "cancel" in self.posted:
            upload.delete()
            return redirect(self.back)
        preview: Preview[Found] = upload.preview(token)
        if "afresh" in self.posted:
            return self._show_anew(upload, preview.to_be_read(FileMapping(), is_remembered=False))
        form = self._mapping_form(self.posted, preview)
        if form is None or not form.is_valid():
            return self._show(token, preview, mapping_form=form) | {"is_changing": True}
        if changes := form.changes():
            unread = preview.to_be_read(form.said_after(preview.said), preview.is_remembered)
            is_changing = bool(changes.keys() - {question.setting for question in preview.questions})
            notice = READ_AGAIN if "use" in self.posted else ""
            return self._show_anew(upload, unread, preview) | {"is_changing": is_changing, "notice": notice}
        if "use" in self.posted and preview.found is not None:
            return self._use(upload, token, preview, preview.found)
        return self._show(token, preview, before=preview)

    def _take_in(self, owner: str) -> Context:
        form = UploadForm(self.posted, self.request.FILES)
        self.upload_form.initial["pasted"] = self.posted.get("pasted", "")
        if not form.is_valid():
            return {"error": f"{next(iter(form.errors.values()))[0]} Nothing has changed."}
        upload = Upload.keep(owner, form.given())
        with upload.files() as files:
            names, headers = [file.name for file in files], mappings.headers_of(files)
        said = mappings.recall(self.kind, headers, self.vocabulary)
        return self._show_anew(upload, Preview(names, headers, said, is_remembered=said != FileMapping()))

    def _show_anew(self, upload: Upload, unread: Preview[Found], before: Preview[Found] | None = None) -> Context:
        try:
            with upload.files() as files:
                found = self.read(files, unread.said, self._reporter())
            preview = replace(unread, reading=found.reading, found=found)
        except Unsettled as error:
            cause = "" if error.questions else str(error)
            preview = replace(unread, reading=error.reading, questions=error.questions, error=cause)
        except FileError as error:
            if unread.said == FileMapping():
                upload.delete()
                return {"error": f"{error} Nothing has changed."}
            # What the team said may be the cause, so they can take it back.
            reading = _as_said(before.reading, unread.said) if before and before.reading else None
            preview = replace(unread, reading=reading, error=str(error))
        finally:
            caches["previews"].delete(f"progress-{self.progress_token}")
        return self._show(upload.store(preview), preview, before=before)

    def _reporter(self) -> Callable[[float], None]:
        reported = -1

        def report(share: float) -> None:
            nonlocal reported
            percent = int(share * 100) // PROGRESS_STEP * PROGRESS_STEP
            if percent > reported:
                reported = percent
                caches["previews"].set(f"progress-{self.progress_token}", percent)

        return report

    def _use(self, upload: Upload, token: str, preview: Preview[Found], found: Found) -> HttpResponse | Context:
        form, self.file_names = self.use_form(self.posted, found), preview.names
        try:
            if form.is_valid():
                self.use(found, form)
                upload.delete()
                mappings.remember(self.kind, preview.headers, preview.said)
                return redirect(self.back)
        except ValueError as error:
            form.add_error(None, str(error))
        return self._show(token, preview) | {"use_form": form}

    def _mapping_form(self, data: Any, preview: Preview[Found]) -> MappingForm | None:
        if preview.reading is None:
            return None
        return MappingForm(data, self.vocabulary, preview.reading, preview.questions, self.own_rate)

    def _show(
        self,
        token: str,
        preview: Preview[Found],
        before: Preview[Found] | None = None,
        mapping_form: MappingForm | None = None,
    ) -> Context:
        shown: Context = {"preview": preview, "preview_token": token, "error": preview.error}
        if preview.reading:
            shown["mapping_form"] = mapping_form or self._mapping_form(None, preview)
            shown |= _first_rows(preview.reading, self.vocabulary)
        if preview.found is not None:
            form = self.use_form(None, preview.found)
            if before and before.found is not None and self.asks_the_same(before.found, preview.found):
                form.initial.update({name: self.posted[name] for name in form.fields if name in self.posted})
            unlisted = preview.found.skipped_count - len(preview.found.skipped)
            shown |= self.totals(preview.found) | {"use_form": form, "totals": self.template, "unlisted": unlisted}
        return shown


def _as_said(reading: Reading, said: FileMapping) -> Reading:
    before = reading.mapping
    parts = {part: getattr(before, part) | getattr(said, part) for part in ("columns", "units", "outcomes")}
    return replace(reading, mapping=replace(said, **parts), first_rows=[])


def _first_rows(reading: Reading, vocabulary: Vocabulary) -> Context:
    """As they were read, under our names and the file's own. Until they can be, the file's own cells stand in."""
    taken = reading.mapping.columns
    shown = [ours for ours in vocabulary.columns if any(row.get(ours) for row in reading.first_rows) or taken.get(ours)]
    used = {*taken.values(), *reading.also_used}
    return {
        "headings": [(vocabulary.columns[ours].partition(",")[0], taken.get(ours, "")) for ours in shown],
        "first_rows": [[row.get(ours, "") for ours in shown] for row in reading.first_rows],
        "unused": [title for title in reading.samples if title not in used],
    }
