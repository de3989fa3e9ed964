// The slide reloads when the room has moved on. Its own presenter's click moves it on too, and must not be overtaken.
(() => {
  const PATIENCE = 20_000; // ms, after which the click is taken to have been stopped
  let leftAt = -Infinity;
  addEventListener("beforeunload", () => (leftAt = performance.now()));
  addEventListener("pageshow", () => (leftAt = -Infinity));
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (performance.now() - leftAt < PATIENCE) event.preventDefault();
  });
})();
