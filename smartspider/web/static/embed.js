// The search box for other sites. /embed.js wraps this in a function, and gives it `served` (see embedding.py).
"use strict";

const PAUSE_MS = 200;
const PATIENCE_MS = 30000;
const SUGGESTIONS = 6;

const script = document.currentScript;
const server = new URL(script.src).origin;
const { target, hl, ...fixed } = script.dataset;
const language = [hl, document.documentElement.lang, ...navigator.languages, "en"]
  .map(tag => tag?.toLowerCase().split(/[-_]/)[0])
  .find(code => Object.hasOwn(served.messages, code));
const messages = served.messages[language];

function fill(text, values) {
  const decimals = value => ({ minimumFractionDigits: value % 1 ? 2 : 0 });
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language, decimals(values[name])));
}

function say(key, values = {}) {
  return fill(Array.isArray(messages[key]) ? messages[key][values.n === 1 ? 0 : 1] : messages[key], values);
}

// The only way in which anything reaches the page: strings become text, never markup.
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  // Controls of direction would reorder the text around them.
  const plain = child => (typeof child === "string" ? child.replace(/[\u202a-\u202e\u2066-\u2069]/g, "") : child);
  element.append(...children.flat().filter(Boolean).map(plain));
  return element;
}

// One hit

const isWebAddress = url => /^https?:\/\//i.test(url ?? "") && !/^http:\/\/(record|saved)\.invalid\//.test(url);

function day(moment) {
  const [, year, month, date] = /^(\d{4})-(\d\d)-(\d\d)/.exec(moment) ?? [];
  return year ? `${Number(date)} ${messages.months[month - 1]} ${year}` : moment;
}

function highlighted({ snippet, highlights }) {
  const characters = [...snippet]; // The offsets count code points, and a string counts UTF-16 units.
  const pieces = [];
  let done = 0;
  for (const [start, end] of highlights) {
    pieces.push(characters.slice(done, start).join(""));
    pieces.push(make("mark", {}, characters.slice(Math.max(start, done), end).join("")));
    done = Math.max(done, end);
  }
  return [...pieces, characters.slice(done).join("")];
}

function pay({ salary_min: least, salary_max: most, salary_currency: currency = "", salary_period: period }) {
  if (!least && !most) return "";
  const form = least === most ? "pay_exactly" : least && most ? "pay_range" : least ? "pay_from" : "pay_up_to";
  return `${fill(messages.pay[form], { currency, least, most })} ${messages.pay[`per_${period}`] ?? ""}`.trim();
}

function facts({ published, fields }) {
  const { author, organisation, place, employment, expires, type } = fields;
  const kinds = employment?.split("; ").map(kind => messages.employments[kind] ?? kind).join(", ");
  const ending = expires && `${say(type === "event" ? "fact_ends" : "fact_closes")} ${day(expires)}`;
  return [published && day(published), author, organisation, place, kinds, pay(fields), ending];
}

function shown(hit) {
  const url = [hit.section?.url, hit.url].find(isWebAddress);
  const written = { lang: hit.language ?? "", dir: "auto" };
  const title = [...new Set([hit.title || say("untitled"), hit.section?.title])].filter(Boolean).join(" › ");
  const heading = [make("span", { class: "title", ...written }, title), " ", make("span", { class: "address" }, hit.site)];
  const label = !hit.is_match && make("span", { class: "related" }, say("embed_related"));
  return make("li", { class: "hit" },
    url ? make("a", { href: url }, heading) : make("p", { tabindex: -1 }, heading),
    make("p", { class: "facts" }, label, facts(hit).filter(Boolean).map(fact => make("span", { dir: "auto" }, fact))),
    make("p", written, highlighted(hit)));
}

// The box

const input = make("input", {
  type: "search", role: "combobox", autocomplete: "off", maxlength: served.most.characters,
  placeholder: say("search_label"), "aria-label": say("search_label"),
  "aria-autocomplete": "list", "aria-controls": "suggestions", "aria-expanded": false,
});
const options = make("ul", { id: "suggestions", role: "listbox", "aria-label": say("embed_suggestions"), hidden: "" });
const form = make("form", { role: "search" }, input, make("button", {}, say("search_button")), options);
const status = make("p", { role: "status" });
const correction = make("button", { hidden: "" });
const hits = make("ol", { role: "list" });
const more = make("button", { hidden: "" }, say("embed_more"));

class Refusal extends Error {}

async function ask(path, parameters, controller) {
  const query = new URLSearchParams({ ...fixed, ...parameters });
  setTimeout(() => controller.abort(), PATIENCE_MS);
  const reply = await fetch(`${server}${path}?${query}`, { credentials: "omit", signal: controller.signal });
  if (reply.ok) return reply.json();
  if (reply.status === 429) throw new Refusal(say("embed_too_many", { n: Number(reply.headers.get("Retry-After")) || 60 }));
  // A mistake in the tag's attributes, which the server names.
  throw new Refusal(reply.status < 500 ? (await reply.json()).error : say("embed_unavailable"));
}

function explained(error) {
  if (error instanceof Refusal) return error.message;
  const origin = window.origin;
  return [server, ...served.origins].includes(origin) ? say("embed_unavailable") : say("embed_not_allowed", { origin });
}

function summary({ total, matches }, query) {
  if (!total) return `${say("no_results_for", { query })}. ${say("try_words")}.`;
  if (!matches) return say("embed_only_related", { query, n: total });
  const counted = say("results", { n: matches });
  return matches < total ? say("embed_with_related", { matches: counted, n: total - matches }) : counted;
}

let searching = null; // An answer is dropped unless it is to this, the newest request.

async function search(query, offset = 0) {
  searching?.abort();
  const mine = (searching = new AbortController());
  if (!offset) {
    offer([]);
    hits.replaceChildren();
    more.hidden = correction.hidden = true;
  }
  status.textContent = query && say("embed_searching");
  if (!query) return;
  try {
    const result = await ask("/api/search", { q: query, offset }, mine);
    if (mine === searching) present(result, query, offset);
  } catch (error) {
    if (mine !== searching) return;
    status.textContent = explained(error);
    if (offset) status.scrollIntoView({ block: "nearest" });
  }
}

function present(result, query, offset) {
  const added = result.hits.map(shown);
  const next = offset + added.length;
  hits.append(...added);
  status.textContent = offset ? say("embed_shown", { shown: next, total: result.total }) : summary(result, query);
  if (offset) (added[0]?.firstChild ?? input).focus();
  more.hidden = !added.length || next >= result.total || next > served.most.offset;
  more.onclick = () => search(query, next);
  correction.hidden = !result.did_you_mean;
  correction.textContent = `${say("did_you_mean")} ${result.did_you_mean}?`;
  correction.onclick = () => searchFor(result.did_you_mean);
}

function searchFor(query) {
  input.value = query;
  input.focus();
  search(query);
}

// Suggestions, as the ARIA pattern of a combobox has them

let suggesting = null;
let pause = 0;
let chosen = -1;

function offer(suggestions) {
  clearTimeout(pause);
  suggesting?.abort();
  options.replaceChildren(...suggestions.map(({ text, url }, place) => {
    const option = make("li", { id: `option-${place}`, role: "option", dir: "auto" }, text);
    option.onclick = () => (isWebAddress(url) ? location.assign(url) : searchFor(text));
    return option;
  }));
  options.hidden = !suggestions.length;
  input.setAttribute("aria-expanded", !options.hidden);
  choose(-1);
}

function choose(place) {
  chosen = place;
  [...options.children].forEach((option, at) => option.setAttribute("aria-selected", at === place));
  if (place < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", options.children[place].id);
}

function suggest() {
  suggesting = new AbortController();
  // A failure is left for the search itself to report.
  ask("/api/suggest", { q: input.value, limit: SUGGESTIONS }, suggesting).then(found => offer(found.suggestions), () => {});
}

input.addEventListener("input", () => {
  offer([]);
  if (input.value.trim()) pause = setTimeout(suggest, PAUSE_MS);
  else search("");
});
input.addEventListener("keydown", event => {
  if (options.hidden || event.isComposing) return;
  const places = options.children.length + 1; // with the box itself
  if (event.key === "ArrowDown") choose(((chosen + 2) % places) - 1);
  else if (event.key === "ArrowUp") choose(((chosen + places) % places) - 1);
  else if (event.key === "Enter" && chosen >= 0) options.children[chosen].click();
  else if (event.key === "Escape") offer([]);
  else return;
  event.preventDefault();
});
input.addEventListener("blur", () => offer([]));
options.addEventListener("mousedown", event => event.preventDefault()); // keeps the focus in the box
form.addEventListener("submit", event => {
  event.preventDefault();
  search(input.value.trim());
});
// The page cannot see that these are typed into a field, and would take them for its own shortcuts.
for (const kind of ["keydown", "keypress", "keyup"]) {
  input.addEventListener(kind, event => event.key?.length === 1 && event.stopPropagation());
}

function mount() {
  const host = document.createElement("smartspider-search");
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet(); // A content security policy forbids a <style>, but not this.
  sheet.replaceSync(served.styles);
  root.adoptedStyleSheets = [sheet];
  root.append(make("div", { class: "box", lang: language }, form, status, correction, hits, more));
  const place = target && document.querySelector(target);
  if (target && !place) console.error(`SmartSpider: nothing on this page matches data-target="${target}".`);
  if (place) place.replaceChildren(host);
  else if (document.body.contains(script)) script.after(host);
  else document.body.prepend(host);
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mount);
else mount();
