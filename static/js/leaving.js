// Leaving a page that is saved as it is typed in. Nothing that was typed is dropped without a word.
const LEFT_UNSAVED = "left unsaved";
const post = ({ address, body }) =>
  fetch(address, { method: "POST", body: new URLSearchParams(body), headers: { "HX-Request": "true" }, keepalive: true });

// `forms` are those of live.js.
function guardLeaving(forms) {
  let hasWarned = false;
  let cleared;
  document.addEventListener("input", () => (hasWarned = false));

  // A link or a button waits for the last keys to be saved. What can't be saved holds the page once.
  document.addEventListener("click", async (event) => {
    const control = event.target.closest("a[href], button:not([type=button])");
    if (!control || control === cleared || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (control.closest("dialog form, [data-about]")) return;
    const others = forms.filter(({ form }) => form !== control.form); // a form's own buttons send its fields
    const mayHold = !hasWarned && !control.matches("[data-dialog]");
    if (!others.some((live) => live.isBusy || (mayHold && live.needsAChoice))) return;
    event.preventDefault();
    event.stopPropagation();
    await Promise.all(others.filter((live) => live.isBusy).map((live) => live.settle()));
    const held = mayHold && others.find((live) => live.needsAChoice);
    if (held) {
      hasWarned = true;
      held.unsaved[0].about.scrollIntoView({ block: "nearest" });
      return say("What you typed is not saved yet. Settle that first, or try again to leave without it.");
    }
    // The answer to the save may have drawn the control again.
    const isTheSame = (other) => other.outerHTML === control.outerHTML || (control.href && other.href === control.href);
    cleared = control.isConnected ? control : [...document.querySelectorAll(control.tagName)].find(isTheSame);
    cleared?.click();
    cleared = null;
  }, true);

  const staying = () => forms.filter((live) => !live.isSubmitting);
  addEventListener("beforeunload", (event) => {
    const wouldLose = (live) => live.unsaved.some((field) => live.hasFailed || (field.isHeld && !field.isUnreadable));
    if (!hasWarned && staying().some(wouldLose)) event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => {
    for (const live of forms) if (document.hidden && live.typingIn) live.finishTyping();
  });
  addEventListener("pagehide", () => {
    const requests = staying().filter((live) => live.unsaved.length).map((live) => live.lastRequest());
    if (!requests.length) return;
    sessionStorage.setItem(LEFT_UNSAVED, JSON.stringify({ requests, until: Date.now() + 60000 }));
    requests.forEach(post);
  });
  // A page restored by Back would show old figures beside fields that have moved on.
  addEventListener("pageshow", ({ persisted }) => persisted && forms.length && location.reload());
}

// The last page never saw the answer to its last save, so this one asks again. A repeat is saved only once.
addEventListener("pageshow", async () => {
  const left = JSON.parse(sessionStorage.getItem(LEFT_UNSAVED));
  if (!(left?.until > Date.now())) return;
  let isInUse = false;
  for (const use of ["keydown", "pointerdown"]) addEventListener(use, () => (isInUse = true), { once: true });
  const words = (await Promise.all(left.requests.map(whyNotSaved))).join(" ").trim();
  sessionStorage.removeItem(LEFT_UNSAVED);
  if (words) return say(words);
  // This page may have been drawn before that save.
  const decisionOf = (address) => address.match(/\/decisions\/\d+\//)?.[0];
  if (!isInUse && decisionOf(left.requests[0].address) === decisionOf(location.pathname)) location.reload();
});

async function whyNotSaved(request) {
  const answer = await post(request).catch(() => null);
  if (answer?.headers.get("Content-Type")?.startsWith("text/plain")) return answer.text();
  if (!answer?.ok) return "What you typed last, on the page before this, may not have been saved.";
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  return [...page.querySelectorAll("[data-if-left]")].map((about) => about.dataset.ifLeft).join(" ");
}
