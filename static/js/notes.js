// A question's note, and who accepts the bill. Each is saved as it is typed, beside a twin that holds what was last saved.
(() => {
  const form = document.querySelector("form.question");
  if (!form) return;
  const fields = [...form.querySelectorAll("[hx-post]")];
  const twin = (field) => form.elements[`was-${field.name}`];
  const inConflict = (field) => form.querySelector(`#conflict-${field.name} .conflict`);
  const hasUnsaved = () => fields.some((field) => field.value !== twin(field).value.replaceAll("\r\n", "\n"));

  let sending = null;
  let hasFailed = false;
  let waiting = [];
  form.addEventListener("htmx:beforeSend", () => (sending = new Map(fields.map((field) => [field, field.value]))));
  form.addEventListener("htmx:afterRequest", ({ detail: { xhr, successful } }) => {
    if (xhr.status === 204) for (const conflict of form.querySelectorAll("[id^=conflict-]")) conflict.replaceChildren();
    if (successful) for (const [field, text] of sending) if (!inConflict(field)) twin(field).value = text;
    hasFailed = !successful;
    sending = null;
    setTimeout(() => sending || waiting.splice(0).forEach((resume) => resume()));
  });
  form.addEventListener("name-kept", ({ detail }) => (twin(form.elements.cost_accepted_by).value = detail.name));
  const answered = () => new Promise((resume) => waiting.push(resume));

  async function save() {
    if (sending) await answered();
    if (hasUnsaved()) {
      htmx.trigger(form.elements.note, "send");
      await answered();
    }
    return !hasUnsaved();
  }
  let warned = false;
  document.addEventListener("leaving", ({ detail: { control, saves } }) => {
    // The form's own buttons send the note themselves, but must know what a request under way has saved.
    if (control.form === form) return sending && saves.push(answered().then(() => true));
    // What can't be saved holds the page once, so that its author sees why.
    if ((sending || hasUnsaved()) && !warned) saves.push(save().then((isSaved) => !(warned = !isSaved)));
  });
  form.addEventListener("input", () => (warned = false));

  let submitting = false;
  form.addEventListener("submit", () => (submitting = true));
  addEventListener("beforeunload", (event) => {
    if (!submitting && !warned && hasUnsaved() && (hasFailed || fields.some(inConflict))) event.preventDefault();
  });
  addEventListener("pagehide", () => {
    if (submitting || !hasUnsaved()) return;
    const values = new FormData(form);
    for (const [field, text] of sending ?? []) if (!inConflict(field)) values.set(twin(field).name, text);
    fetch(location.href, { method: "POST", body: values, headers: { "HX-Request": "true" }, keepalive: true });
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
})();
