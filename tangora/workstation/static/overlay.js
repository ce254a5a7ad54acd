// Highlights for a text box, which cannot have any: an unseen copy of its text lies over it.

import { element } from "./page.js";

export class Overlay {
  #keys = [];
  #starts = [];

  constructor(root) {
    this.root = root;
  }

  /** Each mark is `{start, end, kind}`; they are in order and apart. Unchanged lines are left. */
  draw(text, marks) {
    let start = 0;
    let next = 0;
    this.#starts = [];
    const lines = text.split("\n").map((line) => {
      const end = start + line.length;
      const own = [];
      while (marks[next]?.start <= end) {
        const mark = marks[next];
        own.push([Math.max(mark.start - start, 0), Math.min(mark.end, end) - start, mark.kind]);
        if (mark.end > end) break;
        next++;
      }
      this.#starts.push(start);
      start = end + 1;
      return [line, own];
    });
    const [was, keys] = [this.#keys, lines.map(([line, own]) => `${own}\n${line}`)];
    const shorter = Math.min(was.length, keys.length);
    let [first, nLast] = [0, 0];
    while (first < shorter && was[first] === keys[first]) first++;
    while (nLast < shorter - first && was.at(-1 - nLast) === keys.at(-1 - nLast)) nLast++;
    for (let n = first; n < was.length - nLast; n++) this.root.children[first].remove();
    const following = this.root.children[first] ?? null;
    for (const line of lines.slice(first, keys.length - nLast)) {
      this.root.insertBefore(drawn(...line), following);
    }
    this.#keys = keys;
  }

  /** The boxes that some characters of one line take up on the screen. */
  boxes(start, end) {
    const number = this.#starts.findLastIndex((each) => each <= start);
    const line = this.root.children[number];
    const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    const boxes = [];
    for (let at = this.#starts[number]; walker.nextNode(); at += walker.currentNode.length) {
      const [node, range] = [walker.currentNode, new Range()];
      if (at > end || at + node.length < start) continue;
      range.setStart(node, Math.max(start - at, 0));
      range.setEnd(node, Math.min(end - at, node.length));
      boxes.push(...range.getClientRects());
    }
    return boxes.length ? boxes : [line.getBoundingClientRect()];
  }
}

function drawn(line, marks) {
  const node = element("div");
  let at = 0;
  for (const [start, end, kind] of marks) {
    node.append(line.slice(at, start), element("span", { class: kind }, line.slice(start, end)));
    at = end;
  }
  node.append(line.slice(at), element("br"));
  return node;
}
