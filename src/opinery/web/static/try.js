// Shows a review's opinions while it is typed.
import { $, complain, post } from "./app.js";

const box = $("#review"), results = $("#tried"), invitation = results.innerHTML;

async function show() {
  const text = box.value;
  const answer = text.trim() ? await post("/api/try", { text: text.toWellFormed() }).catch(complain) : { html: invitation };
  if (box.value === text) results.innerHTML = answer?.html ?? "";
}

let pause;
box.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(show, 200);
});
results.addEventListener("click", ({ target }) => {
  if (target.id !== "example") return;
  box.value = target.dataset.text;
  box.focus();
  show();
});
if (box.value) show();
