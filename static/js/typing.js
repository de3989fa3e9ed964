// What the forms that save as they are typed in share: bursts of typing, and not leaving before the last is saved.
(() => {
  // The server undoes a burst as one edit, and takes all of it back if it ends in a value that is refused.
  const LONGEST_PAUSE = 10000;
  const bursts = new Map();
  document.addEventListener("input", ({ target, timeStamp }) => {
    const last = bursts.get(target.name);
    const goesOn = last && timeStamp - last.at < LONGEST_PAUSE;
    const id = goesOn ? last.id : crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
    bursts.set(target.name, { id, at: timeStamp });
  }, true);
  const endBurst = (name) => bursts.has(name) && (bursts.get(name).at = -Infinity);
  // A field that is drawn again loses the focus for a moment, so look afterwards.
  document.addEventListener("focusout", ({ target }) => setTimeout(() => {
    if (document.activeElement.name !== target.name) endBurst(target.name);
  }));
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("input")) endBurst(target.name);
  });
  function nameBursts(formData) {
    for (const [name, { id }] of bursts) if (formData.has(`was-${name}`)) formData.set(`burst-${name}`, id);
  }
  document.addEventListener("htmx:configRequest", ({ detail }) => nameBursts(detail.formData));
  document.addEventListener("formdata", ({ formData }) => nameBursts(formData), true);

  // A form with something unsaved adds a promise to `saves`, which says whether the page may then be left.
  let cleared;
  document.addEventListener("click", async (event) => {
    const control = event.target.closest("a[href]:not([data-dialog]), button:not([type=button])");
    if (!control || control === cleared || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const saves = [];
    document.dispatchEvent(new CustomEvent("leaving", { detail: { control, saves } }));
    if (!saves.length) return;
    event.preventDefault();
    if (!(await Promise.all(saves)).every(Boolean)) return;
    // The answer to the save may have drawn the link again.
    const twin = () => [...document.querySelectorAll("a[href]")].find((link) => link.href === control.href);
    cleared = control.isConnected ? control : twin();
    cleared?.click();
    cleared = null;
  }, true);

  // A word about a value that was not saved. If the page is left before it can be read, the next page shows it.
  const word = document.getElementById("word");
  let fading;
  function say(sentence) {
    word.textContent = sentence;
    sessionStorage.setItem("word", JSON.stringify({ sentence, until: Date.now() + 4000 }));
    clearTimeout(fading);
    fading = setTimeout(() => (word.textContent = ""), 12000);
  }
  document.addEventListener("not-saved", ({ detail }) => say(detail));
  word.addEventListener("click", () => (word.textContent = ""));
  const unread = JSON.parse(sessionStorage.getItem("word"));
  if (unread?.until > Date.now()) say(unread.sentence);
  sessionStorage.removeItem("word");
})();
