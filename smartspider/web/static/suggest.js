// Makes the search box a combobox, as in the ARIA Authoring Practices' "list autocomplete with manual selection".
const PAUSE = 120; // milliseconds after a key
const MOST = 8;

const list = document.getElementById("suggestions");
const form = list.closest("form");
const box = form.elements.q;
const status = form.querySelector("[aria-live]");
let offered = [];
let chosen = -1;
let timer, request;

box.autocomplete = "off";
box.setAttribute("role", "combobox");
box.setAttribute("aria-autocomplete", "list");
box.setAttribute("aria-controls", list.id);
close();

// -1 is the typed text.
function choose(place) {
  chosen = place;
  [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === place));
  if (place < 0) return box.removeAttribute("aria-activedescendant");
  box.setAttribute("aria-activedescendant", list.children[place].id);
  list.children[place].scrollIntoView({ block: "nearest" });
}

function optionFor({ text, kind }, place) {
  const option = Object.assign(document.createElement("li"), { id: `suggestion-${place}`, className: kind });
  option.setAttribute("role", "option");
  option.append(Object.assign(document.createElement("span"), { textContent: text, dir: "auto" }));
  if (kind === "title") option.append(Object.assign(document.createElement("small"), { textContent: list.dataset.title }));
  option.addEventListener("click", () => take(place));
  return option;
}

function show(suggestions) {
  offered = suggestions;
  list.replaceChildren(...offered.map(optionFor));
  list.hidden = !offered.length;
  box.setAttribute("aria-expanded", !list.hidden);
  status.textContent = list.hidden ? "" : `${list.getAttribute("aria-label")}: ${offered.length}`;
  choose(-1);
}

// An answer that is still on its way is no longer wanted.
function cancel() {
  clearTimeout(timer);
  request?.abort();
}

function close() {
  cancel();
  show([]);
}

async function ask() {
  cancel();
  if (!box.value.trim()) return show([]);
  const { signal } = (request = new AbortController());
  const parameters = new URLSearchParams(new FormData(form));
  parameters.set("limit", MOST);
  // Searching works without suggestions, so a failure only leaves none.
  const answer = await fetch(`/api/suggest?${parameters}`, { signal }).then((reply) => reply.json()).catch(() => ({}));
  if (!signal.aborted) show(answer.suggestions ?? []);
}

function take(place) {
  const { text, url } = offered[place];
  close();
  if (url) return location.assign(`/article?${new URLSearchParams({ url })}`);
  box.value = text;
  form.requestSubmit();
}

box.addEventListener("input", () => {
  cancel();
  choose(-1);
  timer = setTimeout(ask, PAUSE);
});

box.addEventListener("keydown", async (event) => {
  if (event.isComposing) return;
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    event.preventDefault();
    if (list.hidden) await ask();
    else cancel();
    const places = offered.length + 1;
    if (!event.altKey) choose(((chosen + 1 + (event.key === "ArrowDown" ? 1 : -1) + places) % places) - 1);
  } else if (event.key === "Enter" && chosen >= 0) {
    event.preventDefault();
    take(chosen);
  } else if (event.key === "Escape") {
    if (!list.hidden) event.preventDefault(); // Only a second one clears the box.
    close();
  } else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) {
    choose(-1);
  }
});

box.addEventListener("blur", close);
form.addEventListener("submit", close);
list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
