// Sends the edits that the page's forms and buttons describe, then shows the new counts.
import { $, $$, complain, load, ownLink, pick, post, say } from "./app.js";

const page = () => $("#shaping").dataset;
const counts = () => new Map($$("[data-count]").map((cell) => [cell.dataset.count, cell.textContent]));

async function show(address) {
  const before = counts(), fresh = await load(address), focused = document.activeElement;
  const card = focused.closest("section")?.id, place = card && $$("a, button, input", $(`#${card}`)).indexOf(focused);
  const scrolled = $(".cards").scrollTop;
  $("#shaping").replaceWith($("#shaping", fresh));
  $(".cards").scrollTop = scrolled;
  history.replaceState(null, "", address);
  for (const cell of $$("[data-count]")) cell.classList.toggle("changed", before.get(cell.dataset.count) !== cell.textContent);
  const same = focused.id ? document.getElementById(focused.id) : card && $$("a, button, input", $(`#${card}`))[place];
  (same ?? $("#feature h2")).focus({ preventScroll: true });
}

function addressOf(feature) {
  const address = new URL(location);
  address.hash = "";
  address.searchParams.set("feature", feature);
  return address;
}

let sending = false;
async function send(what, body = {}) {
  if (sending) return; // A second click would act on a page that is out of date.
  sending = true;
  try {
    const answer = await post(`/api/taxonomy/${what}`, { version: page().version, ...body });
    await show(addressOf(body.edit?.feature === page().feature ? (answer.feature ?? page().root) : page().feature));
    say(answer.summary);
  } catch (error) {
    if (error.status === 409) await show(location.href).catch(complain);
    $("dialog[open]")?.close();
    complain(error);
  } finally {
    sending = false;
  }
}

async function edit(button) {
  const edit = JSON.parse(button.dataset.edit);
  if (button.dataset.pick) {
    const parent = edit.feature.split(" > ").slice(0, -1).join(" > ");
    const allows = (path) => !`${path} > `.startsWith(`${edit.feature} > `) && (edit.action === "merge" || path !== parent);
    edit.to = (await pick(button.dataset.pick, { allows }))?.path;
    if (!edit.to) return;
  }
  send("edit", { edit });
}

async function home({ dataset: { home: word } }) {
  const choice = await pick(`Where does “${word}” belong?`, { other: (typed) => `A new feature, “${typed || word}”` });
  if (!choice) return;
  const edit = choice.path ? { action: "add_words", feature: choice.path } : { action: "add", feature: page().root, name: choice.typed || word };
  send("edit", { edit: { ...edit, words: [word] } });
}

const actions = {
  "button[data-edit]": edit,
  "[data-home]": home,
  "[data-refuse]": (button) => send("refuse", { word: button.dataset.refuse }),
  "#undo": () => send("undo"),
  "#write": () => send("report"),
  "#split": () => $("#splitting").showModal(),
};

document.addEventListener("click", async (event) => {
  for (const [selector, act] of Object.entries(actions)) if (event.target.closest(selector)) act(event.target.closest(selector));
  const link = ownLink(event);
  if (!link) return;
  event.preventDefault();
  const inTree = link.closest(".features");
  await show(link.href).catch(complain);
  if (inTree) $("#feature").scrollIntoView({ block: "nearest" });
});

document.addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  const given = new FormData(event.target), { word, words, ...fields } = Object.fromEntries(given);
  send("edit", { edit: { ...JSON.parse(event.target.dataset.edit), ...fields, words: words?.split(/[,、，]/) ?? given.getAll("word") } });
});

document.addEventListener("keydown", (event) => {
  const undoes = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  if (undoes && !event.target.matches("input")) $("#undo").click();
});
