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
