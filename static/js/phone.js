// Tells a guest when the room can't be reached, and when an answer wasn't counted.
(() => {
  const trouble = document.getElementById("trouble");
  let isUnsent = false;

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    const isAnswer = detail.requestConfig.verb === "post";
    if (isAnswer || detail.xhr.status === 200) isUnsent = !detail.successful;
    if (detail.successful && !isUnsent) trouble.textContent = "";
  });

  for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(failure, ({ detail: { xhr, requestConfig } }) => {
      const reason = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
      if (requestConfig.verb === "post") trouble.textContent = reason || "That answer didn't get through. Send it again.";
      else if (!isUnsent) trouble.textContent = reason || "The room can't be reached. Trying again…";
    });
  }
})();

// An objection that is being typed outlives the reveal. If the room moves on to something else, it stays in sight.
(() => {
  const unsent = document.getElementById("unsent");
  const named = (name) => document.querySelector(`#seat [name=${name}]`);
  const asked = () => document.querySelector("#seat h1").textContent;
  let typed = null;
  let hadFocus = false;

  document.addEventListener("input", () => {
    const field = named("objection");
    if (field) typed = { asked: asked(), text: field.value, isSigned: named("signed").checked };
  });
  document.addEventListener("htmx:beforeSwap", () => (hadFocus = document.activeElement === named("objection")));
  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (!typed?.text.trim()) return;
    const field = asked() === typed.asked && named("objection");
    unsent.hidden = Boolean(field);
    unsent.querySelector("span").textContent = typed.text;
    if (!field) return;
    const isSent = detail.requestConfig.verb === "post" && !document.querySelector("#seat [role=alert]");
    if (isSent && detail.requestConfig.parameters.objection === typed.text) return (typed = null);
    field.value = typed.text;
    named("signed").checked = typed.isSigned;
    if (hadFocus) field.focus();
  });
})();
