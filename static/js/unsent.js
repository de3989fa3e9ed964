// A form with `data-unsent` is saved only when it is sent. Until then this tab remembers what was typed and ticked in it,
// across other pages and across a swap that takes a field away. The attribute names the form.
(() => {
  const SENT = "sent form";
  const form = document.querySelector("form[data-unsent]");
  const key = form && `unsent ${form.dataset.unsent}`;
  const isRefused = Boolean(form?.hasAttribute("data-refused"));

  // A form that was sent is saved, unless this page is its refusal, or Back has led here from a failure to send it.
  const sent = sessionStorage.getItem(SENT);
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (sent && !(sent === key && (isRefused || cameBack))) sessionStorage.removeItem(sent);
  sessionStorage.removeItem(SENT);
  if (!form) return;

  const typed = JSON.parse(sessionStorage.getItem(key)) ?? {};
  const isTick = (field) => field.type === "checkbox";
  const nameOf = (field) => (isTick(field) ? `${field.name} ${field.value}` : field.name);
  const valueOf = (field) => (isTick(field) ? field.checked : field.value);
  const twinOf = (field) => (isTick(field) ? null : form.elements[`was-${field.name}`]);
  const fieldsIn = (part) => [...part.querySelectorAll("input:not([type=hidden], [type=radio], [type=file]), select, textarea")];

  // With the text that it was typed over, so that a colleague's later change is still a conflict.
  function remember(field) {
    typed[nameOf(field)] = { value: valueOf(field), was: twinOf(field)?.value };
    sessionStorage.setItem(key, JSON.stringify(typed));
  }
  form.addEventListener("input", ({ target }) => fieldsIn(form).includes(target) && remember(target));
  form.addEventListener("submit", () => sessionStorage.setItem(SENT, key));

  // Says whether it changed any field.
  function restore(part) {
    const restored = fieldsIn(part).filter((field) => {
      const kept = typed[nameOf(field)];
      if (!kept || kept.value === valueOf(field) || field === document.activeElement) return false;
      return !field.options || [...field.options].some((option) => option.value === kept.value);
    });
    for (const field of restored) {
      const { value, was } = typed[nameOf(field)];
      field[isTick(field) ? "checked" : "value"] = value;
      if (twinOf(field)) twinOf(field).value = was;
      field.closest("details")?.setAttribute("open", "");
    }
    // Another choice brings its own fields, which are restored in their turn.
    for (const field of restored) if (field.options || isTick(field)) field.dispatchEvent(new Event("change", { bubbles: true }));
    return restored.length > 0;
  }

  function drop() {
    sessionStorage.removeItem(key);
    location.replace(location.pathname + location.search);
  }

  form.addEventListener("htmx:afterSwap", ({ target }) => restore(target));
  addEventListener("load", () => {
    if (isRefused) return fieldsIn(form).filter((field) => nameOf(field) in typed).forEach(remember);
    if (!restore(form)) return;
    const button = Object.assign(document.createElement("button"), { className: "btn small", textContent: "Drop it", onclick: drop });
    say("What you typed here earlier is back, and is not saved yet.", button);
  });
})();
