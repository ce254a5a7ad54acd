// A splice is one change to a string: `text` in place of what lies from `start` up to `end`.

const isSecondHalf = (text, place) => /[\udc00-\udfff]/.test(text[place] ?? "");

/** The splice that turns `before` into `after`, or null. It reaches the `caret`, if that is given. */
export function difference(before, after, caret = null) {
  if (before === after) return null;
  const shorter = Math.min(before.length, after.length);
  const alike = (most, isSame) => {
    let n = 0;
    while (n < most && isSame(n)) n++;
    return n;
  };
  const atEnd = (n) => before.at(-1 - n) === after.at(-1 - n);
  // Typing "a " before "apple" could as well be "a" and " a" within it, but for the caret.
  const kept = caret === null ? 0 : alike(Math.min(shorter, after.length - caret), atEnd);
  let start = alike(shorter - kept, (n) => before[n] === after[n]);
  let nLast = alike(shorter - start, atEnd);
  if (isSecondHalf(before, start)) start--;
  if (isSecondHalf(before, before.length - nLast)) nLast--;
  return { start, end: before.length - nLast, text: after.slice(start, after.length - nLast) };
}

export const spliced = (text, splice) =>
  text.slice(0, splice.start) + splice.text + text.slice(splice.end);

/** Where a place in the old string is in the new. */
export function moved(place, { start, end, text }) {
  if (place <= start) return place;
  return start + text.length + Math.max(place - end, 0);
}

/** Both changes to `text`. Where they overlap, neither loses what it wrote. */
export function merged(text, theirs, ours) {
  const isApart = ours.end <= theirs.start || ours.start >= theirs.end;
  const after = theirs.start + theirs.text.length;
  const start = ours.start >= theirs.end ? after + ours.start - theirs.end : ours.start;
  const place = isApart ? { start, end: start + ours.end - ours.start } : { start: after, end: after };
  return spliced(spliced(text, theirs), { ...ours, ...place });
}

// The server counts code points, and JavaScript counts halves of some.
const PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g;

export const toServer = (text, place) => text.slice(0, place).replace(PAIRS, "x").length;

export function fromServer(text, place) {
  for (const { index } of text.matchAll(PAIRS)) if (index < place) place++;
  return Math.min(place, text.length);
}
