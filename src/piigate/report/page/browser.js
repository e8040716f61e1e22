// The span browser. Its whole state is in the address, as in #spans?set=field&kind=lost&page=2,
// so that a link, a reload and Back all show the same view.

const PAGE = 20; // findings on the page at a time
const PREFIX = "#spans?";
const FILTERS = ["pair", "gate", "set", "domain", "label", "kind"];

function currentView() {
  const query = location.hash.startsWith(PREFIX) ? location.hash.slice(PREFIX.length) : "";
  return new URLSearchParams(query);
}

// The address of the current view with these changes. An empty value drops its key.
function addressWith(changes) {
  const view = currentView();
  if (!view.has("pair")) view.set("pair", data.pairs[0].key);
  for (const [key, value] of Object.entries(changes)) {
    if (value) view.set(key, value);
    else view.delete(key);
  }
  return PREFIX + view;
}

function go(changes) {
  history.pushState({ open: history.state?.open }, "", addressWith({ page: "", whole: "", ...changes }));
  show();
}

// Fills a menu, and gives the position of the choice: -1 if it is unknown, null if there is none.
function offer(id, choices, key) {
  const select = byId(id);
  const everything = select.dataset.everything;
  const options = choices.map((choice) => new Option(choice.name, choice.key));
  const position = key ? choices.findIndex((choice) => choice.key === key) : null;
  if (everything) options.unshift(new Option(everything, ""));
  if (position === -1) options.push(new Option(key, key));
  const values = (list) => JSON.stringify(Array.from(list, (option) => option.value));
  if (values(select.options) !== values(options)) select.replaceChildren(...options);
  select.value = key ?? "";
  return position;
}

// Each finding that the filters let through, with its kinds. A group of labels has kinds of its
// own, since a span that has the wrong label is missed as that label but found within the group.
function matching(findings, { set, domain, label, kind }) {
  const group = label !== null && label >= data.labelCount ? label - data.labelCount + 1 : 0;
  const matches = [];
  for (const finding of findings) {
    const [position, , , ownLabel, kindsByGroup] = finding;
    const [ownSet, , , , ownDomain] = data.documents[position];
    const kinds = kindsByGroup[group];
    const passes =
      (set === null || ownSet === set) &&
      (domain === null || ownDomain === domain) &&
      (label === null || group > 0 || ownLabel === label) &&
      (kind === null ? kinds : kinds & (1 << kind));
    if (passes) matches.push([finding, kinds]);
  }
  return matches;
}

function show() {
  const view = currentView();
  const pair = data.pairs[offer("pair", data.pairs, view.get("pair") || data.pairs[0].key)];
  const gates = pair?.gates ?? [];
  const chosen = {
    gate: offer("gate", gates, view.get("gate")),
    set: offer("set", data.sets, view.get("set")),
    domain: offer("domain", data.domains, view.get("domain")),
    label: offer("label", data.scopes, view.get("label")),
    kind: offer("kind", data.kinds, view.get("kind")),
  };
  byId("gate").parentElement.hidden = byId("gate").options.length < 2;
  byId("domain").parentElement.hidden = byId("domain").options.length < 2;
  const isKnown = pair && !Object.values(chosen).includes(-1);
  const gate = gates[chosen.gate];
  const matches = isKnown ? matching((gate ?? pair).findings, chosen) : [];
  byId("counted").textContent = gate?.about ?? "";
  showPage(matches, pair, view, isKnown ? words.nothing : words.outdated);
}

function showPage(matches, pair, view, nothing) {
  const pages = Math.ceil(matches.length / PAGE);
  const page = Math.max(Math.min(parseInt(view.get("page")) || 1, pages), 1);
  const first = (page - 1) * PAGE;
  const shown = matches.slice(first, first + PAGE);
  const opened = new Set(view.get("whole")?.split("-").map(Number));
  const items = shown.map(([finding, kinds], row) =>
    item(finding, kinds, pair, opened.has(row + 1), (isWhole) => {
      if (isWhole) opened.add(row + 1);
      else opened.delete(row + 1);
      history.replaceState(history.state, "", addressWith({ whole: [...opened].join("-") }));
    }),
  );
  byId("findings").replaceChildren(...items);
  const numbers = { first: first + 1, last: first + shown.length, total: matches.length };
  byId("range").textContent = matches.length
    ? words.range.replace(/\{(\w+)\}/g, (_, name) => numbers[name].toLocaleString("en"))
    : nothing;
  for (const [id, target] of Object.entries({ previous: page - 1, next: page + 1 })) {
    const exists = target >= 1 && target <= pages;
    byId(id).ariaDisabled = !exists; // a button that is really disabled drops the focus
    byId(id).onclick = () => exists && go({ page: target });
  }
}

// What the address does not hold is kept with the history's entry: open folds, and the link taken.
function remember(state) {
  history.replaceState({ ...history.state, ...state }, "");
}

function restore() {
  show();
  if (!history.state) return arrive();
  const { open = [], link } = history.state;
  folds.forEach((fold, number) => (fold.open = open.includes(number)));
  document.links[link]?.focus({ preventScroll: true });
}

// At an address for the first time. Later, the browser restores the scroll position.
function arrive() {
  const target = location.hash.startsWith(PREFIX) ? byId("spans") : document.querySelector(":target");
  target?.scrollIntoView();
  target?.querySelector("h2")?.focus({ preventScroll: true });
  rememberFolds();
}

function rememberFolds() {
  remember({ open: folds.flatMap((fold, number) => (fold.open ? [number] : [])) });
}

const folds = [...document.querySelectorAll("details")];
folds.forEach((fold) => (fold.ontoggle = rememberFolds));
[...document.links].forEach((anchor, link) => {
  anchor.onclick = () => {
    rememberFolds();
    remember({ link });
    if (anchor.hash === location.hash) setTimeout(arrive);
  };
});
for (const id of FILTERS) {
  // A gate belongs to one pair, and choosing one shows all that it counted.
  const cleared = { pair: ["gate"], gate: ["set", "domain", "label", "kind"] }[id] ?? [];
  const blanks = Object.fromEntries(cleared.map((key) => [key, ""]));
  byId(id).onchange = () => go({ ...blanks, [id]: byId(id).value });
}
addEventListener("popstate", restore);
restore();
