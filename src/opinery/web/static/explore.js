// Keeps the results and the address in step with the filter.
import { $, $$, complain, load, ownLink } from "./app.js";

const form = $("#filters"), listing = location.pathname === "/";

function address(path, more = {}) {
  const values = Object.entries({ ...Object.fromEntries(new FormData(form)), ...more });
  const query = new URLSearchParams(values.filter(([, value]) => value)).toString();
  return query ? `${path}?${query}` : path;
}

let latest;
async function show(wanted, { typing = false } = {}) {
  if (!listing) {
    document.body.ariaBusy = true;
    return location.assign(wanted); // report.js holds on to the page that it started with.
  }
  latest = wanted;
  const page = await load(wanted).catch(complain);
  if (!page || latest !== wanted) return;
  const focused = document.activeElement;
  if (!typing) for (const control of $$("[name]", form)) control.value = $(`#filters [name=${control.name}]`, page)?.value ?? "";
  $("#results").replaceWith($("#results", page));
  if (!focused.isConnected) $(focused.name === "order" ? "[name=order]" : "#total")?.focus({ preventScroll: true });
  if (new URL(wanted, location).href !== location.href) history[typing && history.state?.typing ? "replaceState" : "pushState"]({ typing }, "", wanted);
  if (scrollY > $("#results").offsetTop) $("#results").scrollIntoView();
}

let pause;
function filter(delay) {
  clearTimeout(pause);
  pause = setTimeout(() => form.checkValidity() && show(address(location.pathname), { typing: true }), delay);
}

form.addEventListener("submit", (event) => (event.preventDefault(), filter(0)));
document.addEventListener("input", ({ target }) => {
  if (target.form === form && (listing || target.matches("select"))) filter(target.matches("select") ? 0 : 200);
});
// A date counts as changed with each digit, and the report takes a while, so there it waits until a field is left.
if (!listing) form.addEventListener("focusout", ({ target }) => target.matches("input") && target.value !== target.defaultValue && filter(0));
addEventListener("popstate", () => listing && show(location.href));
addEventListener("pageshow", () => (document.body.ariaBusy = false));

/** In the report, a feature's count leads to all of its reviews. Other counts keep the report's own quotes. */
function behind(button) {
  const row = button.closest("tr[data-view]"), product = row && { product: row.dataset.group ?? row.cells[0].textContent };
  if (button.matches(".visit")) return address("/report", product);
  const [, number, polarity, both] = button.dataset.q?.match(/^(\d+)([a-z]+)( .*)?$/) ?? [];
  return number && address("/", { feature: JSON.parse($("#view").dataset.features)[number], polarity: both ? "" : polarity, ...product });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("#view button"), wanted = button ? behind(button) : ownLink(event)?.href;
  if (event.target.closest(".views a")) document.body.ariaBusy = !event.ctrlKey && !event.metaKey;
  if (!wanted) return;
  event.preventDefault();
  event.stopPropagation();
  clearTimeout(pause);
  show(wanted);
}, true);
