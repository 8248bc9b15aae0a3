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

// Only the figures are replaced while a job's state lasts, so that focus and open sections stay as they are.
async function followProgress() {
  const shown = document.getElementById("progress");
  if (!shown?.hasAttribute("data-live")) return;
  try {
    const reply = await fetch("/crawl/progress");
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("progress");
    if (!fresh || (!fresh.hasAttribute("data-live") && shown.dataset.state !== "elsewhere")) {
      return location.replace("/crawl");
    }
    const token = (part) => part.querySelector("[name=csrf]")?.value;
    if (fresh.dataset.state !== shown.dataset.state || token(fresh) !== token(shown)) {
      shown.replaceWith(fresh);
    } else {
      for (const part of fresh.querySelectorAll("[data-changing]")) {
        shown.querySelector(`[data-changing=${part.dataset.changing}]`).replaceWith(part);
      }
    }
  } catch {
    // The server may be restarting; the crawl goes on without it.
  }
  setTimeout(followProgress, 1000);
}
followProgress();
