// One finding of the span browser. Document text only ever becomes text nodes.
// spans.py describes the data.
"use strict";

const CONTEXT = 24; // characters on each side of a finding

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const words = byId("spans").dataset;
const labelName = (label) => data.scopes[label].name;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function spansIn(flat, from, to) {
  const spans = [];
  for (let i = 0; i < flat.length; i += 3) {
    if (flat[i] < to && flat[i + 1] > from) spans.push(flat.slice(i, i + 3));
  }
  return spans;
}

// Predictions may overlap, so the text is cut wherever any span starts or ends.
function highlighted(characters, spans, [from, to], [start, end]) {
  const edges = spans.flatMap(([a, b]) => [a, b]).filter((edge) => from < edge && edge < to);
  const cuts = [...new Set([from, to, ...edges])].sort((a, b) => a - b);
  const line = element("span", "", from > 0 ? "…" : "");
  cuts.slice(1).forEach((b, i) => {
    const text = characters.slice(cuts[i], b).join("");
    const over = spans.filter((span) => span[0] < b && span[1] > cuts[i]);
    if (!over.length) return line.append(text);
    const mark = element("mark", over.some((s) => s[0] < end && s[1] > start) ? "focus" : "", text);
    const ending = over.filter((span) => Math.min(span[1], to) === b);
    mark.dataset.label = ending.map((span) => labelName(span[2])).join(" ");
    mark.title = over.map((span) => labelName(span[2])).join(" ");
    line.append(mark);
  });
  line.append(to < characters.length ? "…" : "");
  return line;
}

function offsets(spans) {
  return spans.map(([a, b, label]) => `${labelName(label)} ${a}–${b}`).join(", ") || "—";
}

// The gold, the baseline's spans and the candidate's, one above the other.
function sides([position, start, end], pair, whole) {
  const [, , text, gold] = data.documents[position];
  const [baseline, candidate] = pair.spans[position];
  const characters = text === null ? null : Array.from(text); // offsets count code points
  const reach = whole ? Infinity : CONTEXT;
  const shown = characters
    ? [Math.max(start - reach, 0), Math.min(end + reach, characters.length)]
    : [start, end];
  const names = { gold: words.gold, baseline: pair.baseline, candidate: pair.candidate };
  const list = element("dl", whole ? "whole" : "");
  for (const [side, flat] of Object.entries({ gold, baseline, candidate })) {
    if (!flat) continue;
    const spans = spansIn(flat, ...shown);
    const line = characters ? highlighted(characters, spans, shown, [start, end]) : offsets(spans);
    const cell = element("dd", side, line);
    cell.lang = "ja";
    list.append(element("dt", "", names[side]), cell);
  }
  return list;
}

// `kinds` are bits. `onToggle` is told whether the whole text is now shown.
function item(finding, kinds, pair, whole, onToggle) {
  const [position, start, end, label] = finding;
  const [set, id, text] = data.documents[position];
  const named = data.kinds.filter((_, bit) => kinds & (1 << bit)).map((kind) => kind.name);
  const head = element(
    "header",
    "",
    element("b", "kinds", named.join(words.comma)),
    element("span", "labels", labelName(label)),
    element("small", "place", `${data.sets[set].name} · ${id} · ${start}–${end}`),
  );
  const made = element("li", "", head, sides(finding, pair, whole));
  if (text === null) {
    head.append(element("small", "", words.private));
  } else if (start > CONTEXT || end + CONTEXT < Array.from(text).length) {
    const toggle = element("button", "", words.whole);
    toggle.ariaExpanded = whole;
    toggle.onclick = () => {
      whole = !whole;
      toggle.ariaExpanded = whole;
      made.lastChild.replaceWith(sides(finding, pair, whole)); // the button stays, with its focus
      onToggle(whole);
    };
    head.append(toggle);
  }
  return made;
}
