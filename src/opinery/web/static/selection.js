// The selection in a review's text, in code points as Opinery counts them. The browser counts UTF-16 units.
const length = (text) => [...text].length;

function offsetOf(box, node, offset) {
  const before = new Range();
  before.selectNodeContents(box);
  const side = before.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) before.setEnd(node, offset);
  return length(before.toString());
}

/** The part of the selection that lies in `box`, without spaces at its ends, as {start, end}; or null. */
export function selected(box) {
  if (!getSelection().rangeCount) return null;
  const range = getSelection().getRangeAt(0), letters = [...box.textContent];
  let start = offsetOf(box, range.startContainer, range.startOffset), end = offsetOf(box, range.endContainer, range.endOffset);
  while (start < end && !letters[start].trim()) start++;
  while (start < end && !letters[end - 1].trim()) end--;
  return start < end ? { start, end } : null;
}

function pointAt(box, offset) {
  let units = [...box.textContent].slice(0, offset).join("").length;
  const nodes = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode() && units > nodes.currentNode.length) units -= nodes.currentNode.length;
  return [nodes.currentNode, units];
}

export function select(box, span) {
  if (span) getSelection().setBaseAndExtent(...pointAt(box, span.start), ...pointAt(box, span.end));
  else getSelection().removeAllRanges();
}

/** The spans of the words, or of the letters. The browser's segmenter also parts Japanese, and keeps emoji whole. */
function pieces(box, granularity) {
  let start = 0;
  return [...new Intl.Segmenter(undefined, { granularity }).segment(box.textContent)].flatMap(({ segment }) => {
    const span = { start, end: (start += length(segment)) };
    return /[\p{L}\p{N}\p{S}]/u.test(segment) ? [span] : [];
  });
}

/** Scrolls a long text to an element or a range in it. */
export function reveal(box, part) {
  const frame = box.getBoundingClientRect(), { top, bottom } = part.getBoundingClientRect();
  box.scrollTop += Math.min(0, top - frame.top - 16) + Math.max(0, bottom - frame.bottom + 16);
}

let anchor;
/** Moves the selection by one piece, or stretches it. With nothing selected, it begins at the offset `from`. */
export function step(box, forward, { stretch, letters, from }) {
  const all = pieces(box, letters ? "grapheme" : "word"), now = selected(box);
  const after = (offset) => all.find((piece) => piece.end > offset), before = (offset) => all.findLast((piece) => piece.start < offset);
  let span;
  if (!now) span = (forward ? after(from) : before(from)) ?? all[0];
  else if (!stretch) span = forward ? after(now.end) : before(now.start);
  else {
    // As in an editor, one end stays put: going back towards it shrinks the selection.
    const inside = all.filter((piece) => piece.end > now.start && piece.start < now.end);
    if (inside.length < 2 || !anchor) anchor = forward ? "start" : "end";
    if (anchor === "start") span = { ...now, end: (forward ? after(now.end) : inside.at(-2))?.end ?? now.end };
    else span = { ...now, start: (forward ? inside[1] : before(now.start))?.start ?? now.start };
  }
  if (!now || !stretch) anchor = null;
  if (!span) return;
  select(box, span);
  reveal(box, getSelection().getRangeAt(0));
}
