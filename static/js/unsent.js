// A form with `data-unsent` is saved only when it is sent. Until then this tab remembers what was typed and ticked in it,
// across other pages and across a swap that takes a field away. The attribute names the form, and changes once it is saved.
(() => {
  const form = document.querySelector("form[data-unsent]");
  if (!form) return;
  const key = `unsent ${form.dataset.unsent}`;
  const typed = JSON.parse(sessionStorage.getItem(key)) ?? {};
  const isTick = (field) => field.type === "checkbox";
  const nameOf = (field) => (isTick(field) ? `${field.name} ${field.value}` : field.name);

  form.addEventListener("input", ({ target }) => {
    typed[nameOf(target)] = isTick(target) ? target.checked : target.value;
    sessionStorage.setItem(key, JSON.stringify(typed));
  });

  function restore(part) {
    const changedLists = [];
    for (const field of part.querySelectorAll("input:not([type=hidden], [type=radio]), select, textarea")) {
      const value = typed[nameOf(field)];
      if (value === undefined || value === (isTick(field) ? field.checked : field.value)) continue;
      if (field.options && ![...field.options].some((option) => option.value === value)) continue;
      field[isTick(field) ? "checked" : "value"] = value;
      field.closest("details")?.setAttribute("open", "");
      if (field.options) changedLists.push(field);
    }
    // Another choice brings its own fields, which are restored in their turn.
    for (const list of changedLists) list.dispatchEvent(new Event("change", { bubbles: true }));
  }
  form.addEventListener("htmx:afterSwap", ({ target }) => restore(target));
  addEventListener("load", () => restore(form));
})();
