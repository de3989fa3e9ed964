// An upload: files may be dropped anywhere on its page, and its progress is asked for while it runs.
(() => {
  const upload = document.getElementById("upload");
  if (!upload) return;
  const zone = upload.querySelector(".drop");
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", name === "dragover");
      if (name !== "drop" || !event.dataTransfer.files.length) return;
      upload.elements.files.files = event.dataTransfer.files;
      upload.elements.pasted.value = "";
      upload.requestSubmit();
    });
  }
  // Whichever came last, files or pasted cells, takes the place of the other.
  upload.elements.files.addEventListener("input", () => (upload.elements.pasted.value = ""));
  upload.elements.pasted.addEventListener("input", () => (upload.elements.files.value = ""));
  // A new reading replaces the button that asked for it, so the focus goes to the reading's start.
  const preview = document.getElementById("preview");
  preview?.addEventListener("htmx:afterSettle", () => {
    if (document.activeElement === document.body) preview.focus({ preventScroll: true });
  });
  const reading = upload.querySelector(".reading");
  setInterval(() => upload.matches(".htmx-request") && htmx.trigger(reading, "poll"), 500);
})();
