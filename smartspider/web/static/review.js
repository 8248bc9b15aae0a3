// One key a page. Without this file the same forms are sent, and the page is loaded again after each.

const questions = [...document.querySelectorAll(".question")];
const passed = []; // answered or skipped, for undoing
let current;
let sending = Promise.resolve(); // answers are sent in the order in which they were given

function turnTo(question) {
  current?.classList.remove("current");
  current = question;
  current?.classList.add("current");
  const shown = current ?? document.getElementById("more");
  shown.focus({ preventScroll: true });
  shown.scrollIntoView({ block: "nearest" });
}

function show(question, answer) {
  for (const button of question.querySelectorAll("[aria-pressed]")) {
    button.setAttribute("aria-pressed", button.value === answer);
  }
}

function send(question, answer) {
  const form = question.querySelector("form");
  const body = new URLSearchParams([...new FormData(form), ["answer", answer]]);
  show(question, answer);
  sending = sending.then(async () => {
    const reply = await fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
    const saved = reply?.type === "opaqueredirect";
    question.querySelector(".mistake").hidden = saved;
    if (!saved) show(question, null);
  });
}

function pass(question, answer) {
  if (answer) send(question, answer);
  passed.push(question);
  turnTo(questions[questions.indexOf(question) + 1]);
}

function undo(question) {
  if (question.querySelector("[aria-pressed=true]")) send(question, "clear");
  turnTo(question);
}

if (questions.length) {
  document.getElementById("keys").hidden = false;
  turnTo(questions[0]);
  for (const question of questions) {
    question.addEventListener("submit", (event) => {
      event.preventDefault();
      if (event.submitter.value === "clear") undo(question);
      else pass(question, event.submitter.value);
    });
  }
  // The next questions depend on these answers, so they are asked for once all have arrived.
  document.getElementById("more").addEventListener("click", async (event) => {
    const address = event.currentTarget.href;
    event.preventDefault();
    await sending;
    location.assign(address);
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const answers = { y: "relevant", n: "irrelevant", s: null };
    const key = event.key.toLowerCase();
    if (key in answers && current) pass(current, answers[key]);
    else if (key === "u" && passed.length) undo(passed.pop());
  });
}
