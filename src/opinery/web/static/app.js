// What the screens share. The server renders all HTML; the scripts only ask for it and put it in place.
export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

let fading;
export function say(message, bad = false) {
  const toast = $("#toast");
  toast.textContent = message;
  toast.className = bad ? "bad" : "";
  clearTimeout(fading);
  fading = setTimeout(() => (toast.textContent = ""), bad ? 12000 : 3500);
}

let waiting = 0;
async function request(address, options) {
  document.body.ariaBusy = ++waiting > 0;
  try {
    const response = await fetch(address, options);
    return [response, await response.text()];
  } catch {
    throw new Error("The server does not answer. Start opinery serve again, then retry.");
  } finally {
    document.body.ariaBusy = --waiting > 0;
  }
}

export async function post(address, body) {
  const [response, text] = await request(address, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  const answer = response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : {};
  if (!response.ok) throw Object.assign(new Error(answer.detail ?? "The server failed. Its terminal says why."), { status: response.status });
  return answer;
}

/** Another page of the app, as a document to take parts from. */
export async function load(address) {
  const [response, text] = await request(address);
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok) throw new Error($("#problem", page)?.textContent ?? "The server failed. Its terminal says why.");
  return page;
}

export const complain = (error) => say(error.message, true);

/** The link that a click follows in this tab to this same screen, if any. */
export function ownLink(event) {
  const link = event.target.closest("a[href]"), plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  return plain && link?.pathname === location.pathname && !link.hash ? link : null;
}

/**
 * Lets the user choose a feature. Resolves to {path}, to {typed} for the choice that `other` words, or to null.
 * It resolves within the key's own event, so that the next key already finds the choice made.
 */
export function pick(title, { allows = () => true, other = () => "" } = {}) {
  const dialog = $("#picker"), input = $("input", dialog), all = $$("[data-path]", dialog), last = $("#choice-other");
  let shown, at;
  const point = (number) => {
    at = (number + shown.length) % shown.length;
    for (const choice of [...all, last]) choice.ariaSelected = choice === shown[at];
    input.setAttribute("aria-activedescendant", shown[at]?.id ?? "");
    shown[at]?.scrollIntoView({ block: "nearest" });
  };
  const narrow = () => {
    const typed = input.value.trim().toLowerCase(), name = (choice) => choice.dataset.path.split(" > ").at(-1).toLowerCase();
    for (const choice of all) choice.hidden = !allows(choice.dataset.path) || !choice.textContent.toLowerCase().includes(typed);
    last.textContent = other(input.value.trim());
    last.hidden = !last.textContent;
    shown = [...all, last].filter((choice) => !choice.hidden);
    const best = [(own) => own === typed, (own) => own.startsWith(typed)].map((fits) => shown.findIndex((choice) => choice !== last && fits(name(choice))));
    point(best.find((number) => number >= 0) ?? 0);
  };
  $("h2", dialog).textContent = title;
  input.value = "";
  dialog.showModal();
  narrow();
  return new Promise((resolve) => {
    const choose = (choice) => {
      dialog.close();
      input.blur();
      resolve(choice && (choice === last ? { typed: input.value.trim() } : { path: choice.dataset.path }));
    };
    input.oninput = narrow;
    dialog.oncancel = () => resolve(null);
    dialog.onclick = ({ target }) => target.closest("li") && choose(target.closest("li"));
    dialog.onkeydown = (event) => {
      event.stopPropagation();
      const act = { ArrowDown: () => point(at + 1), ArrowUp: () => point(at - 1), Enter: () => shown[at] && choose(shown[at]) }[event.key];
      if (!act || event.isComposing) return;
      event.preventDefault();
      act();
    };
  });
}
