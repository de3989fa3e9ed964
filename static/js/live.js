// Fields that are saved as they are typed in. Nothing here ever replaces what someone is typing.
(() => {
  let announced, timer;
  const headline = () => document.querySelector("[data-announce]")?.textContent.replace(/\s+/g, " ");
  announced = headline();
  function announceSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const words = document.querySelector("#live .invalid-feedback")?.textContent ?? headline();
      if (words && words !== announced) document.getElementById("announcement").textContent = announced = words;
    }, 1200);
  }
  document.addEventListener("input", () => clearTimeout(timer));
  document.addEventListener("htmx:afterSwap", announceSoon);

  const form = document.getElementById("live");
  if (!form) return;
  const bench = form.closest(".workbench");
  const valueOf = (input) => (input.type === "checkbox" ? (input.checked ? "on" : "") : input.value);
  const hasUnsaved = () =>
    [...form.querySelectorAll("[name^=was-]")].some((was) => valueOf(form.elements[was.name.slice(4)]) !== was.value);
  const send = () => htmx.trigger(form, "send");

  let pressed = {};
  let sent = new Map();
  form.addEventListener("submit", (event) => {
    if (!event.submitter?.matches("[data-send]")) return;
    event.preventDefault();
    if (event.submitter.name) {
      pressed[event.submitter.name] = event.submitter.value;
      event.submitter.closest(".field").querySelector("input, select").focus();
    }
    send();
  });
  form.addEventListener("htmx:configRequest", (event) => {
    if (event.target !== form) return;
    for (const name of ["do", "confirm", "keep_mine", "take_theirs"]) event.detail.formData.delete(name);
    for (const name in pressed) event.detail.formData.set(name, pressed[name]);
    pressed = {};
    sent = new Map(event.detail.formData);
  });

  // An edit can change which fields there are. The new ones take over open folds, and anything typed meanwhile.
  document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
    for (const fresh of detail.fragment.querySelectorAll("input[id], select[id]")) {
      const old = document.getElementById(fresh.id);
      if (!old) continue;
      if (old.closest("details")?.open) fresh.closest("details")?.setAttribute("open", "");
      if (valueOf(old) === (sent.get(old.name) ?? "")) continue;
      fresh.value = old.value;
      fresh.checked = old.checked;
    }
  });

  document.addEventListener("htmx:oobBeforeSwap", (event) => {
    const about = event.detail.fragment.firstElementChild;
    const input = document.getElementById(about.dataset.for);
    if (!input) return;
    const { posted, value, placeholder, sign } = about.dataset;
    if (value !== posted) {
      // Typed in since the request left: keep what the field last agreed on, so that a clash is still seen.
      if (valueOf(input) !== posted) return event.preventDefault();
      if (input.type === "checkbox") input.checked = Boolean(value);
      else {
        if (input.options && ![...input.options].some((option) => option.value === value)) input.add(new Option(value));
        input.value = value;
      }
    }
    input.placeholder = placeholder;
    input.parentElement.querySelector("[data-before]")?.replaceChildren(sign);
    const trouble = about.querySelector(".invalid-feedback, .conflict");
    input.setAttribute("aria-invalid", Boolean(trouble));
    if (trouble) input.closest("details")?.setAttribute("open", "");
  });

  // The draws and flips follow a keystroke in a request of their own, which a later keystroke makes stale.
  document.addEventListener("htmx:beforeRequest", ({ target, detail }) => {
    if (target.matches("[data-follow-up]")) detail.xhr.asker = target;
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.xhr.asker?.isConnected === false) detail.shouldSwap = false;
  });

  let retry;
  form.addEventListener("htmx:afterRequest", (event) => {
    if (event.target !== form) return;
    const { status } = event.detail.xhr;
    bench.classList.toggle("failed", status !== 200);
    clearTimeout(retry);
    if (status === 0 || status >= 502) retry = setTimeout(send, 4000);
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-fill]");
    const input = button && document.getElementById(button.dataset.fill);
    if (!input) return;
    document.getElementById("dialog").close();
    input.value = button.dataset.value;
    input.focus();
    send();
  });

  // A field that is left with text that can't be read goes back to its saved value. One that waits for another field stays.
  const tell = (refusals) => {
    const detail = refusals.map((refusal) => refusal.dataset.ifLeft).join(" ");
    if (detail) document.dispatchEvent(new CustomEvent("not-saved", { detail }));
  };
  const isSending = () => form.matches(".htmx-request");
  const refusals = () => [...form.querySelectorAll("[data-if-left]")].filter(({ dataset }) => {
    const input = form.elements[dataset.field];
    return valueOf(input) !== form.elements[`was-${input.name}`].value && valueOf(input) === (sent.get(input.name) ?? input.defaultValue);
  });
  function putBackUnreadable() {
    if (isSending()) return;
    const left = refusals().filter(({ dataset }) => "unreadable" in dataset && document.activeElement.name !== dataset.field);
    for (const { dataset } of left) form.elements[dataset.field].value = form.elements[`was-${dataset.field}`].value;
    tell(left);
    if (left.length) send();
  }
  // Not while a button is held down, or what it is pressing would move from under it.
  let isPressing = false;
  const putBackSoon = () => setTimeout(() => isPressing || putBackUnreadable());
  document.addEventListener("pointerdown", () => (isPressing = true));
  for (const end of ["pointerup", "pointercancel"]) {
    document.addEventListener(end, () => {
      isPressing = false;
      putBackSoon();
    });
  }
  form.addEventListener("focusout", putBackSoon);

  // A link or a button that leaves the page waits for the last keystrokes to be saved.
  const waiting = [];
  const isUnanswered = () => isSending() || (hasUnsaved() && [...form.querySelectorAll("[name^=was-]")].some((was) => {
    const input = form.elements[was.name.slice(4)];
    return valueOf(input) !== was.value && valueOf(input) !== (sent.get(input.name) ?? "");
  }));
  document.addEventListener("leaving", ({ detail: { control, saves } }) => {
    if (control.form === form || !hasUnsaved() || bench.matches(".failed") || !isUnanswered()) return;
    saves.push(new Promise((resume) => waiting.push(resume)));
    send();
  });
  form.addEventListener("htmx:afterRequest", ({ target }) => target === form && setTimeout(() => {
    if (isSending()) return;
    if (!waiting.length) return putBackSoon();
    const needsAnAnswer = bench.matches(".failed, :has(.conflict, .invalid-feedback:not([data-unreadable]))");
    for (const resume of waiting.splice(0)) resume(!needsAnAnswer);
  }));

  let submitting = false;
  form.addEventListener("submit", (event) => (submitting = !event.defaultPrevented));
  addEventListener("beforeunload", (event) => {
    if (bench.matches(".failed") && hasUnsaved() && !submitting) event.preventDefault();
  });
  addEventListener("pagehide", () => {
    if (!hasUnsaved() || submitting) return;
    tell(refusals());
    if (isUnanswered() || bench.matches(".failed")) navigator.sendBeacon(location.href, new FormData(form));
  });
  // A page restored by Back would show old figures beside fields that have moved on.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
})();
