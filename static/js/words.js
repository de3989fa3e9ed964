// What a page says in passing: a word about what was not saved, and for screen readers the latest headline.
let fading;
function say(sentence, ...buttons) {
  if (!sentence) return;
  const word = document.getElementById("word");
  word.replaceChildren(sentence, ...buttons);
  word.onclick = () => word.replaceChildren();
  clearTimeout(fading);
  fading = setTimeout(word.onclick, 12000);
}

// If the page is left before this can be read, the next page says it.
function sayEvenIfLeft(sentence) {
  say(sentence);
  if (sentence) sessionStorage.setItem("word", JSON.stringify({ sentence, until: Date.now() + 4000 }));
}

(() => {
  const unread = JSON.parse(sessionStorage.getItem("word"));
  if (unread?.until > Date.now()) say(unread.sentence);
  sessionStorage.removeItem("word");

  const headline = () => document.querySelector("[data-announce]")?.textContent.replace(/\s+/g, " ");
  let announced = headline();
  let timer;
  function announceSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const words = document.querySelector("[data-live] .invalid-feedback")?.textContent ?? headline();
      if (words && words !== announced) document.getElementById("announcement").textContent = announced = words;
    }, 1200);
  }
  document.addEventListener("input", () => clearTimeout(timer));
  document.addEventListener("htmx:afterSwap", announceSoon);
})();
