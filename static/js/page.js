// What any page may use: the dialog, single-key shortcuts, forms sent once, folds that survive a swap, and word of a failed request.
(() => {
  const dialog = document.getElementById("dialog");
  const trouble = document.getElementById("trouble");

  document.addEventListener("click", (event) => {
    if (event.target === dialog) return dialog.close();
    if (event.target.closest("[data-print]")) return print();
    const link = event.target.closest("a[data-dialog]");
    if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    htmx.ajax("GET", link.href, { target: "#dialog-content", source: link });
  });

  document.addEventListener("htmx:afterSwap", (event) => {
    if (event.target.id === "dialog-content" && !dialog.open) dialog.showModal();
  });

  document.addEventListener("keydown", (event) => {
    if (event.metaKey || event.ctrlKey || event.altKey || event.repeat || dialog.open) return;
    const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
    if (typing && event.key === "Escape") return event.target.blur();
    if (typing && !event.key.startsWith("Page")) return;
    const control = document.querySelector(`[data-key~="${CSS.escape(event.key.toLowerCase())}"]`);
    if (!control) return;
    event.preventDefault();
    control.click();
  });

  // A page that Back restores has used its forms' tokens, so what is sent from it next would be taken for a repeat.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
    for (const token of document.getElementsByName("once")) token.value = crypto.getRandomValues(new Uint32Array(4)).join("");
  });
  // The second half of a double click may land on the next page, whose token is new.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (event.detail > 1 && button?.type === "submit" && button.form?.method === "post") event.preventDefault();
  });

  // A range such as "25,000 to 36,000" is longer than the number that its field was made for.
  function fit(input) {
    input.classList.remove("long");
    input.classList.toggle("long", input.scrollWidth > input.clientWidth);
  }
  const fitAll = () => document.querySelectorAll("input.form-control").forEach(fit);
  document.addEventListener("input", ({ target }) => target.matches("input.form-control") && fit(target));
  document.addEventListener("htmx:afterSettle", fitAll);
  document.fonts.ready.then(fitAll);

  let openFolds = [];
  document.addEventListener("htmx:beforeSwap", () => {
    openFolds = [...document.querySelectorAll("details[id][open]")].map((fold) => fold.id);
  });
  document.addEventListener("htmx:afterSwap", () => {
    for (const id of openFolds) document.getElementById(id)?.setAttribute("open", "");
  });

  function causeOf(request) {
    if (!request.status) return "The server can't be reached. What you typed is still here, but isn't saved.";
    if (request.getResponseHeader("Content-Type")?.startsWith("text/plain")) return request.responseText;
    if (request.status === 404) return "That is no longer there. Someone may have removed it, so reload the page.";
    return `The server answered with error ${request.status}. What you typed is still here.`;
  }

  for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(failure, (event) => {
      trouble.textContent = causeOf(event.detail.xhr);
      document.dispatchEvent(new CustomEvent("trouble", { detail: event.detail }));
    });
  }
  document.addEventListener("htmx:afterRequest", (event) => {
    if (event.detail.successful) trouble.textContent = "";
  });
})();

// The % after a field stands aside for text that says its own unit, such as "5% to 15%" or "12 of 50".
(() => {
  function markUnit(input) {
    const unit = input.nextElementSibling;
    if (unit?.textContent.trim() === "%") unit.classList.toggle("said", /%|\/|of|in/.test(input.value));
  }
  const markAll = () => document.querySelectorAll(".input-group input").forEach(markUnit);
  document.addEventListener("input", ({ target }) => markUnit(target));
  document.addEventListener("htmx:afterSettle", markAll);
  markAll();
})();

// A link to a field goes to it on this page if it is here, and else on the page that the link names.
(() => {
  function goToField(hash) {
    const field = hash.startsWith("#id_") && document.getElementById(hash.slice(1));
    if (!field) return false;
    field.closest("details")?.setAttribute("open", "");
    if (!field.checkVisibility()) document.querySelector("#every-input:not(:checked)")?.click();
    field.focus({ preventScroll: true });
    field.select?.();
    field.scrollIntoView({ block: "center" });
    return true;
  }
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-to-field]");
    if (link && goToField(link.hash)) event.preventDefault();
  }, true);
  goToField(location.hash);
})();
