// Corrects the labels of one review from the keyboard. The server checks and draws each draft.
import { $, $$, complain, load, pick, post, say } from "./app.js";
import { reveal, select, selected, step } from "./selection.js";

const POLARITIES = ["positive", "negative", "neutral"];
const task = () => $("#labelling").dataset;
const drafted = () => JSON.parse($("#draft").dataset.review).opinions;
const skipped = new Set();
let opinions, current, earlier, drawn = Promise.resolve(), leaving = false;

function begin() {
  [opinions, current, earlier, leaving] = [task().key ? drafted() : [], 0, [], false];
  point(0);
}

function point(number) {
  current = Math.max(0, Math.min(number, opinions.length - 1));
  for (const row of $$("[data-number]")) row.ariaCurrent = Number(row.dataset.number) === current;
  for (const mark of $$("#text mark")) mark.classList.toggle("current", mark.classList.contains(`o${current}`));
}

function visit(number) {
  point(number);
  const row = $(`[data-number="${current}"]`), mark = $("#text .current:not(.aspect)") ?? $("#text .current");
  if (mark) reveal($("#text"), mark);
  if (row) row.style.scrollMarginTop = `${$("#text").offsetHeight}px`;
  row?.scrollIntoView({ block: "nearest" });
}

/** The draft changes at once, so that quick keys build on each other. Drawing follows, in order. */
function draw(place) {
  const { key } = task(), sent = opinions;
  drawn = drawn.then(async () => {
    if (sent !== opinions && place === undefined) return;
    const { html } = await post(`/api/labels/${key}/check`, { opinions: sent, place });
    if (task().key !== key) return;
    const selection = selected($("#text")), { scrollTop } = $("#text");
    $("#draft").outerHTML = html;
    $("#text").scrollTop = scrollTop;
    if (place !== undefined && opinions[place] && !("feature" in opinions[place])) {
      opinions[place].feature = drafted()[place].feature;
      if (sent !== opinions) draw();
    }
    select($("#text"), selection);
    point(current);
  }).catch(complain);
}

function replace(all, place) {
  earlier.push(opinions);
  opinions = all;
  draw(place);
}

/** `guess` asks the server for the feature anew, if that of a new opinion is not the user's choice yet. */
function change(fields, { guess = false } = {}) {
  const one = opinions[current];
  if (!one) return say("There is no opinion yet. Select its words and press N.");
  const changed = { ...one, confidence: 1, ...fields(one) }, guessing = guess && one.guessed;
  if (guessing) delete changed.feature;
  replace(opinions.with(current, changed), guessing ? current : undefined);
}

function takeSelection() {
  const span = selected($("#text"));
  select($("#text"), null);
  return span;
}

function withWords(use) {
  const span = takeSelection();
  if (span) use(span);
  else say("Select the words first, with the mouse or with ← and →.");
}

async function open(address) {
  const page = await load(address);
  $("#labelling").replaceWith($("#labelling", page));
  history.replaceState(null, "", address.includes("key=") ? address : "/label");
  scrollTo(0, 0);
  begin();
}

/** Keys are ignored until the next review is there: nobody should accept one unseen. */
async function leave(first, address = `/label?${[...skipped].slice(-1000).map((key) => `skip=${key}`).join("&")}`) {
  leaving = true;
  try {
    await drawn;
    await first?.();
    await open(address);
  } catch (error) {
    leaving = false;
    complain(error);
  }
}

async function save(what, body, message) {
  await post(`/api/labels/${task().key}/${what}`, { version: task().version, ...body() });
  earlier = [];
  say(message);
}

const mayDrop = () => !earlier.length || confirm("Your changes to this review are not accepted yet. Drop them?");
const toggle = (field, one, other) => () => change((label) => ({ [field]: label[field] === other ? one : other }));
const move = (forward) => (event) => {
  const { aspect, opinion } = opinions[current] ?? {};
  step($("#text"), forward, { stretch: event.shiftKey, letters: event.altKey, from: (opinion ?? aspect)?.start ?? 0 });
};
const actions = {
  enter: () => leave(() => save("save", () => ({ opinions }), "Saved")),
  unlabel: () => leave(() => save("remove", () => ({}), "Removed from the labels")),
  s: () => mayDrop() && (skipped.add(task().key), leave()),
  b: () => {
    const saved = JSON.parse(task().saved), before = saved.includes(task().key) ? saved[saved.indexOf(task().key) - 1] : saved.at(-1);
    if (before && mayDrop()) leave(null, `/label?key=${before}`);
  },
  arrowdown: () => visit(current + 1),
  arrowup: () => visit(current - 1),
  arrowright: move(true),
  arrowleft: move(false),
  escape: takeSelection,
  ...Object.fromEntries(POLARITIES.map((polarity, number) => [number + 1, () => change(() => ({ polarity }))])),
  polarity: () => change((one) => ({ polarity: POLARITIES[(POLARITIES.indexOf(one.polarity) + 1) % 3] })),
  n: () => withWords((opinion) => {
    current = opinions.length;
    replace([...opinions, { opinion, polarity: "positive", guessed: true }], current);
  }),
  // What the engine said of the old span need not hold for the new one.
  o: () => withWords((opinion) => change(() => ({ opinion, strength: null }))),
  a: () => change(({ aspect, subject_span }) => ({ aspect: takeSelection(), aspect_of: [], subject_span: subject_span?.start === aspect?.start ? null : subject_span }), { guess: true }),
  f: async () => {
    const choice = opinions.length && (await pick("Which feature is it about?", { other: (typed) => ("no feature none".includes(typed) ? "No feature" : "") }));
    if (choice) change(() => ({ feature: choice.path ?? null, guessed: false }));
  },
  x: () => opinions.length && (replace(opinions.toSpliced(current, 1)), point(current)),
  g: toggle("negated", false, true),
  r: toggle("subject", "this", "other"),
  h: toggle("holder", "writer", "other"),
  u: () => earlier.length && ((opinions = earlier.pop()), draw()),
};
Object.assign(actions, { delete: actions.x, j: actions.arrowdown, k: actions.arrowup, "+": actions[1], "-": actions[2], 0: actions[3] });

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), arrow = key.startsWith("arrow");
  if (!Object.hasOwn(actions, key) || !task().key || event.ctrlKey || event.metaKey || (event.altKey && !arrow)) return;
  if (key === "enter" && event.target.matches("a, button")) return; // Reached with Tab, these keep their own meaning.
  event.preventDefault();
  if (!leaving && (arrow || !event.repeat)) actions[key](event);
});

// A button takes neither the focus nor the selection that it is to act on.
document.addEventListener("mousedown", (event) => event.target.closest("#labelling button") && event.preventDefault());
document.addEventListener("click", (event) => {
  const near = (selector) => event.target.closest(selector);
  const number = near("[data-number]")?.dataset.number ?? (getSelection().isCollapsed && near("#text mark")?.className.match(/\bo(\d+)/)?.[1]);
  if (number && !near("#text")) point(Number(number));
  else if (number) pointLater(Number(number));
  if (near("[data-do]") && !leaving) actions[near("[data-do]").dataset.do](event);
  if (near("[data-select]")) {
    const [start, end] = near("[data-select]").dataset.select.split(" ").map(Number);
    select($("#text"), { start, end });
  }
  if (near("#copy")) navigator.clipboard.writeText($("#command").textContent).then(() => say("Copied"), complain);
});

/** A click on a mark chooses its opinion, unless it turns out to begin a double click, which selects a word. */
const pointLater = (number) => setTimeout(() => getSelection().isCollapsed && point(number), 300);

addEventListener("beforeunload", (event) => earlier.length && event.preventDefault());
begin();
