// Conveniences only: every page works without this file.

// "/" goes to the search box; j and k step through the hits.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;
  const box = document.querySelector("input[type=search]");
  if (event.key === "/" && box) {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (event.key === "j" || event.key === "k") {
    const hits = [...document.querySelectorAll(".hit")];
    const next = hits[hits.indexOf(event.target.closest(".hit")) + (event.key === "j" ? 1 : -1)];
    next?.querySelector("a").focus();
  }
});

async function load(address) {
  const reply = await fetch(address);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

// Loading the console again would cancel a click whose page is still on its way.
let leaving = false;
addEventListener("beforeunload", () => (leaving = true));
addEventListener("pageshow", (event) => (leaving &&= !event.persisted));

// Only the figures are replaced while a job's state lasts, so that focus and open sections stay as they are.
async function followProgress() {
  const shown = document.getElementById("progress");
  if (!shown?.hasAttribute("data-live")) return;
  try {
    const fresh = (await load("/crawl/progress")).getElementById("progress");
    if (!fresh || (!fresh.hasAttribute("data-live") && shown.dataset.state !== "elsewhere")) {
      return leaving ? setTimeout(followProgress, 1000) : location.replace("/crawl");
    }
    const token = (part) => part.querySelector("[name=csrf]")?.value;
    if (fresh.dataset.state !== shown.dataset.state || token(fresh) !== token(shown)) {
      shown.replaceWith(fresh);
    } else {
      for (const part of fresh.querySelectorAll("[data-changing]")) {
        renew(shown.querySelector(`[data-changing=${part.dataset.changing}]`), part);
      }
    }
  } catch {
    // The server may be restarting; the crawl goes on without it.
  }
  setTimeout(followProgress, 1000);
}
followProgress();

// A part that has not changed is left alone; one that has keeps its open section and the focus on its button.
function renew(shown, fresh) {
  if (!shown || !fresh) return;
  fresh.querySelector("details")?.toggleAttribute("open", Boolean(shown.querySelector("details[open]")));
  if (shown.isEqualNode(fresh)) return;
  const focused = document.activeElement;
  shown.replaceWith(fresh);
  if (focused.isConnected) return;
  [...fresh.querySelectorAll(focused.tagName)].find((one) => one.isEqualNode(focused))?.focus({ preventScroll: true });
}

// Renews these parts of the page for as long as something on it matches `condition`.
async function renewWhile(condition, address, parts) {
  while (document.querySelector(condition)) {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    // The server may be restarting; the next turn asks again.
    const fresh = document.hidden ? null : await load(address).catch(() => null);
    for (const part of parts) renew(document.querySelector(part), fresh?.querySelector(part));
  }
}
renewWhile("#watch:not([data-state=off])", "/crawl", ["#watch", "#sites", "#progress:not([data-live])"]);
renewWhile("#digest[data-waiting]", location.href, ["#digest"]);

if (document.getElementById("suggestions")) import("/static/suggest.js");
