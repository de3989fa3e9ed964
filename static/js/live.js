// Forms that are saved as they are typed in. A keystroke only asks for a preview. A field is saved once its author
// rests or leaves it. The page never writes into the focused field, moves its selection or removes it.
(() => {
  const PREVIEW_AFTER = 150; // all in milliseconds
  const SAVE_AFTER = 1000;
  const RETRY_AFTER = 4000;
  const LONGEST_BURST_PAUSE = 10000;

  const textOf = (input) => (input.type === "checkbox" ? (input.checked ? "on" : "") : input.value);
  const newId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");

  // Nothing is saved while a button is held down, or the answer could move what is being pressed.
  let isPressing = false;
  document.addEventListener("pointerdown", () => (isPressing = true));
  for (const end of ["pointerup", "pointercancel", "keydown"]) document.addEventListener(end, () => (isPressing = false));

  function inWords(input, text) {
    if (input.type === "checkbox") return text ? "ticked" : "not ticked";
    return [...(input.options ?? [])].find((option) => option.value === text)?.text ?? (text || "blank");
  }

  function write(input, text) {
    if (input.type === "checkbox") return void (input.checked = Boolean(text));
    if (input.options && ![...input.options].some((option) => option.value === text)) input.add(new Option(text));
    input.value = text;
  }

  // One field, which outlasts a redraw of its element.
  class Field {
    // A burst is one spell of typing: see services/bursts.py. It counts the keys pressed, answered and saved.
    burst = null;

    constructor(form, name) {
      this.form = form;
      this.name = name;
      this.agreed = this.twin.value; // the stored text that its author last saw in it
    }

    get input() { return this.form.elements[this.name]; }
    get twin() { return this.form.elements[`was-${this.name}`]; }
    get about() { return this.twin.parentElement; }
    get isFocused() { return this.input === document.activeElement; }
    get isUnsaved() { return this.burst?.keys > this.burst?.saved; }
    get isUnanswered() { return this.burst?.keys > this.burst?.answered; }
    get isHeld() { return this.isUnsaved && !this.isUnanswered; }
    get isUnreadable() { return this.isHeld && Boolean(this.about.querySelector("[data-unreadable]")); }

    noteKey() {
      const goesOn = this.isUnsaved || this.burst?.until > performance.now();
      if (!goesOn) this.burst = { id: newId(), was: this.agreed, keys: 0, answered: 0, saved: 0 };
      this.burst.keys += 1;
      this.burst.until = performance.now() + LONGEST_BURST_PAUSE;
      this.form.elements[`seen-${this.name}`].value = "";
      this.follow();
    }

    endBurst() {
      if (this.burst) this.burst.until = 0;
    }

    // Only what was typed is an edit, so any other field is sent as the server last gave it.
    describe(values, isEdit) {
      values.set(this.name, isEdit ? textOf(this.input) : this.twin.value);
      if (!isEdit) return;
      values.set(this.twin.name, this.burst.was);
      values.set(`burst-${this.name}`, `${this.burst.id}.${this.burst.keys}`);
    }

    // Bring the input into line with what stands under it. While it has the focus, only say what is stored now.
    follow() {
      const { input, twin, about } = this;
      const isBehind = !this.isUnsaved && textOf(input) !== twin.value;
      if (isBehind && !this.isFocused) write(input, twin.value);
      if (isBehind && this.isFocused) about.dataset.now = inWords(input, twin.value);
      else delete about.dataset.now;
      if (!this.isUnsaved && textOf(input) === twin.value) this.agreed = twin.value;
      if (this.isUnanswered) about.querySelector(".invalid-feedback")?.remove();
      if ("placeholder" in about.dataset) {
        input.placeholder = about.dataset.placeholder;
        input.parentElement.querySelector("[data-before]")?.replaceChildren(about.dataset.sign);
      }
      const hasTrouble = Boolean(about.querySelector(".invalid-feedback, .conflict"));
      input.setAttribute("aria-invalid", hasTrouble);
      if (hasTrouble) input.closest("details")?.setAttribute("open", "");
    }
  }

  class LiveForm {
    known = new Map();
    typingIn = null; // the field whose text may be only half typed
    wantsSave = false;
    pressed = null; // the button under a field that the next save carries
    request = null; // the one under way: whether it is a preview, and the keys and text of each edit in it
    putsOffRedraw = false;
    hasFailed = false;
    isSubmitting = false;
    waiting = [];
    timers = {};

    constructor(form) {
      this.form = form;
      const on = (name, listener) => form.addEventListener(name, listener.bind(this));
      const onOwn = (name, listener) => on(name, (event) => event.target === form && listener.call(this, event.detail));
      on("input", this.onInput);
      on("submit", this.onSubmit);
      on("formdata", ({ formData }) => this.isSubmitting && this.describe(formData));
      on("focusout", this.afterLeavingAField);
      onOwn("htmx:configRequest", this.onRequest);
      onOwn("htmx:beforeOnLoad", this.onAnswer);
      onOwn("htmx:afterRequest", this.afterAnswer);
      document.addEventListener("pointerup", () => this.afterLeavingAField());
      document.addEventListener("htmx:beforeSwap", ({ detail }) => this.beforeRedraw(detail));
      document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => this.keepThroughRedraw(detail.fragment));
      // What was typed before this script ran, or came back unsaved from the server.
      for (const field of this.fields) {
        if (textOf(field.input) === field.twin.value) continue;
        field.burst = { id: newId(), was: field.agreed, keys: 1, answered: "ifLeft" in field.about.dataset ? 1 : 0, saved: 0 };
        if (field.isUnanswered) this.later("save", SAVE_AFTER, this.finishTyping);
      }
    }

    get fields() {
      return [...this.form.querySelectorAll("[data-about]")].map(({ dataset: { about: name } }) => {
        if (!this.known.has(name)) this.known.set(name, new Field(this.form, name));
        return this.known.get(name);
      });
    }

    field(name) { return this.fields.find((field) => field.name === name); }
    get unsaved() { return this.fields.filter((field) => field.isUnsaved); }
    get needsAChoice() { return this.unsaved.some((field) => !field.isUnreadable); }

    later(name, delay, action) {
      clearTimeout(this.timers[name]);
      this.timers[name] = setTimeout(action.bind(this), delay);
    }

    save() {
      this.wantsSave = true;
      if (!this.isSubmitting) htmx.trigger(this.form, "send");
    }

    previewSoon() {
      if (this.form.hasAttribute("hx-target")) this.later("preview", PREVIEW_AFTER, () => this.typingIn && htmx.trigger(this.form, "send"));
    }

    finishTyping() {
      this.typingIn = null;
      clearTimeout(this.timers.save);
      this.save();
    }

    fill(field, text) {
      field.input.value = text;
      field.noteKey();
      field.endBurst();
      this.finishTyping();
    }

    onInput({ target }) {
      const field = this.field(target.name);
      if (!field) return;
      this.isSubmitting = false; // if it was, then that was stopped
      field.noteKey();
      if (target.matches("select, [type=checkbox]")) {
        field.endBurst();
        return this.finishTyping();
      }
      if (this.typingIn && this.typingIn !== field) this.wantsSave = true;
      this.typingIn = field;
      this.previewSoon();
      this.later("save", SAVE_AFTER, this.finishTyping);
    }

    // A field that is drawn again may lose the focus for a moment, so look afterwards.
    afterLeavingAField() {
      this.later("leave", 0, () => {
        if (isPressing || this.isSubmitting) return;
        const left = this.fields.filter((field) => !field.isFocused);
        const unreadable = left.filter((field) => field.isUnreadable);
        sayEvenIfLeft(unreadable.map((field) => field.about.dataset.ifLeft).join(" "));
        for (const field of unreadable) field.burst = null;
        for (const field of left) {
          field.endBurst();
          field.follow();
        }
        const mayRedraw = this.putsOffRedraw && this.putsOffRedraw !== document.activeElement;
        if (mayRedraw) this.putsOffRedraw = false;
        if (left.includes(this.typingIn)) this.finishTyping();
        else if (unreadable.length || mayRedraw) this.save();
      });
    }

    // Enter and the buttons under a field stay on the page. Any other button sends the whole form.
    onSubmit(event) {
      const button = event.submitter;
      const field = this.field(button?.closest("[data-about]")?.dataset.about);
      this.isSubmitting = !field && !button?.matches("[data-send]");
      if (this.isSubmitting) return;
      event.preventDefault();
      for (const each of this.fields) each.endBurst();
      if (!field) return this.finishTyping();
      // The button is about to go. The input can't take its focus, since the answer may have to write into it.
      const place = field.input.closest(".field");
      place.tabIndex = -1;
      place.focus({ preventScroll: true });
      if (button.name === "confirm") return this.fill(field, field.input.value || button.value.slice(field.name.length + 1));
      this.pressed = button;
      field.noteKey();
      field.endBurst();
      this.finishTyping();
    }

    // Returns the fields that it sent as edits.
    describe(values, leftOut) {
      const edited = this.unsaved.filter((field) => field !== leftOut);
      for (const field of this.fields) field.describe(values, edited.includes(field));
      values.set("what_if", document.getElementById("what-if").dataset.token);
      return edited;
    }

    onRequest({ formData }) {
      const isPreview = !this.wantsSave && Boolean(this.typingIn);
      // htmx adds the button that was last pressed, and only what creates something needs a token.
      for (const button of this.form.querySelectorAll("button[name]")) formData.delete(button.name);
      for (const name of ["after_what_if", "once"]) formData.delete(name);
      const edited = this.describe(formData, isPreview ? null : this.typingIn);
      this.request = { isPreview, edits: edited.map((field) => [field, field.burst, field.burst.keys, textOf(field.input)]) };
      if (isPreview) return formData.set("preview", this.typingIn.name);
      if (this.pressed) formData.set(this.pressed.name, this.pressed.value);
      if (this.putsOffRedraw) formData.delete("outline");
      if (this.typingIn) this.previewSoon();
      this.pressed = null;
      this.wantsSave = false;
    }

    onAnswer({ xhr }) {
      if (this.request.isPreview || xhr.status !== 200) return;
      const held = (xhr.getResponseHeader("Unsaved-Fields") ?? "").split(" ");
      for (const [field, burst, keys, text] of this.request.edits) {
        burst.answered = keys;
        if (held.includes(field.name)) continue;
        burst.saved = keys;
        field.agreed = field.twin.value = text;
      }
    }

    afterAnswer({ xhr: { status } }) {
      const { isPreview, edits } = this.request;
      this.request = null;
      if (!isPreview) this.hasFailed = status !== 200;
      const isOutOfDate = this.hasFailed || Boolean(document.querySelector("#what-if .ended"));
      this.form.closest(".workbench")?.classList.toggle("failed", isOutOfDate);
      if (!isPreview && (status === 0 || status >= 502)) this.later("retry", RETRY_AFTER, this.save);
      // What its author's own edit came to, such as the default for a blank, is nothing to conflict with.
      for (const [field] of edits) if (field.twin && !field.isUnsaved) field.agreed = field.twin.value;
      for (const field of this.fields) field.follow();
      for (const [field] of edits) if (field.isHeld && field.isFocused) field.about.scrollIntoView({ block: "nearest" });
      this.later("resume", 0, () => {
        if (this.request) return;
        if (this.waiting.length) this.waiting.splice(0).forEach((resume) => resume());
        else this.afterLeavingAField();
      });
    }

    // An edit can change which fields there are. That waits while it would take away one that is in use.
    beforeRedraw(detail) {
      if (detail.requestConfig.elt !== this.form || !detail.xhr.getResponseHeader("HX-Reselect")) return;
      const inUse = this.fields.filter((field) => field.isFocused || field.isUnsaved);
      if (inUse.every((field) => detail.serverResponse.includes(`data-about="${field.name}"`))) return;
      detail.shouldSwap = false;
      this.putsOffRedraw = document.activeElement;
      this.save();
    }

    keepThroughRedraw(fragment) {
      for (const fresh of fragment.querySelectorAll("input[id], select[id]")) {
        const old = document.getElementById(fresh.id);
        if (old?.form !== this.form) continue;
        if (old.closest("details")?.open) fresh.closest("details")?.setAttribute("open", "");
        if (old === document.activeElement || this.known.get(old.name)?.isUnsaved) fresh.setAttribute("hx-preserve", "");
      }
    }

    get isBusy() { return this.fields.some((field) => field.isUnanswered) || this.request?.isPreview === false; }

    // Resolves once the server has answered all that was typed, or has failed to.
    async settle() {
      if (this.typingIn || !this.request) this.finishTyping();
      await new Promise((resume) => this.waiting.push(resume));
    }

    // A request that saves what is unsaved, for a page that is going.
    lastRequest() {
      const values = new URLSearchParams({ csrfmiddlewaretoken: this.form.elements.csrfmiddlewaretoken.value });
      values.set("what_if", document.getElementById("what-if").dataset.token);
      for (const field of this.unsaved) field.describe(values, true);
      return { address: location.pathname + location.search, body: values.toString() };
    }
  }

  const forms = [...document.querySelectorAll("form[data-live]")].map((form) => new LiveForm(form));
  guardLeaving(forms);

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-fill]");
    const input = button && document.getElementById(button.dataset.fill);
    const live = forms.find(({ form }) => form === input?.form);
    if (!live) return;
    document.getElementById("dialog").close();
    live.fill(live.field(input.name), button.dataset.value);
    input.focus();
  });

  // What is folded away isn't fetched until it is opened.
  document.addEventListener("htmx:confirm", (event) => {
    const { target, detail } = event;
    const fold = target.dataset.forFold && document.getElementById(target.dataset.forFold);
    if (!fold || fold.open) return;
    event.preventDefault();
    fold.classList.add("behind"); // until the answer replaces it
    fold.addEventListener("toggle", () => target.isConnected && detail.issueRequest(true), { once: true });
  });

  // The draws and flips follow a save in a request of their own, which a later keystroke makes stale.
  function dropIfStale({ detail }) {
    if (detail.xhr.asker?.isConnected === false) detail.shouldSwap = false;
  }
  document.addEventListener("htmx:beforeSwap", dropIfStale);
  document.addEventListener("htmx:beforeRequest", ({ target, detail }) => {
    if (!target.matches("[data-follow-up]")) return;
    detail.xhr.asker = target;
    target.addEventListener("htmx:beforeSwap", dropIfStale); // once it is removed, its events don't reach the document
  });
})();
