// Opens what the report packed away. All HTML in the packs was escaped by the templates that made the page.
"use strict";
const byId = (id) => document.getElementById(id);
const main = byId("view"), filter = byId("filter"), dialog = byId("quotes");
const wholeView = main.innerHTML;

async function unpack(id) {
  if (!byId(id)) return null;
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function show(view) {
  const [pack, index] = filter.selectedOptions[0].dataset.pack?.split(" ") ?? [];
  const html = pack ? (await unpack(`views-${pack}`))[index] : wholeView;
  if (filter.value !== view) return; // The reader has chosen another in the meantime.
  main.innerHTML = html;
  main.dataset.view = view;
}

async function showQuotes(button) {
  const pack = await unpack(`quotes-${button.closest("[data-view]").dataset.view}`);
  const quotes = button.dataset.q.split(" ").flatMap((key) => pack?.lists[key] ?? []).map((index) => pack.quotes[index]);
  const note = quotes.length ? "Typical examples." : "This file holds no quote for this count.";
  byId("quotes-title").textContent = button.getAttribute("aria-label") ?? button.title;
  byId("quotes-body").innerHTML =
    `<p class="note">${note} Every opinion is in <code>opinery report --export xlsx</code>.</p>${quotes.join("")}`;
  dialog.showModal();
  dialog.scrollTop = 0;
}

function setOpen(toggle, open) {
  toggle.setAttribute("aria-expanded", open);
  toggle.parentElement.nextElementSibling.hidden = !open;
}

function flip(button, attribute) {
  const on = button.getAttribute(attribute) !== "true";
  button.setAttribute(attribute, on);
  return on;
}

function sort(button) {
  const heading = button.parentElement, body = heading.closest("table").tBodies[0];
  const order = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")] ?? button.dataset.first ?? "descending";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const sign = order === "ascending" ? 1 : -1, cell = (row) => row.cells[heading.cellIndex];
  const blank = (row) => !("value" in cell(row).dataset);
  const compare = heading.cellIndex
    ? (a, b) => blank(a) - blank(b) || sign * (cell(a).dataset.value - cell(b).dataset.value) || 0
    : (a, b) => sign * cell(a).textContent.localeCompare(cell(b).textContent);
  body.append(...[...body.rows].sort(compare));
}

const actions = {
  "[data-q]": showQuotes,
  ".sort": sort,
  ".toggle": (button) => setOpen(button, flip(button, "aria-expanded")),
  ".more": (button) => button.closest(".quote").classList.toggle("open", flip(button, "aria-expanded")),
  "#expand": (button) => {
    const open = flip(button, "aria-pressed");
    for (const toggle of main.querySelectorAll(".toggle")) setOpen(toggle, open);
    button.textContent = open ? "Collapse all" : "Expand all";
  },
  ".unfold": (button) => {
    button.previousElementSibling.firstElementChild.classList.remove("folded");
    button.previousElementSibling.focus({ preventScroll: true });
    button.remove();
  },
  ".visit": async (button) => {
    const view = button.closest("[data-view]").dataset.view;
    if (!filter.querySelector(`[value="${view}"]`)) return;
    await show((filter.value = view));
    scrollTo(0, 0);
    filter.focus();
  },
};

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const box = dialog.getBoundingClientRect(), { clientX: x, clientY: y } = event;
  if (event.target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) dialog.close();
  for (const [selector, action] of Object.entries(actions)) if (button?.matches(selector)) action(button);
});
filter?.addEventListener("change", () => show(filter.value));
