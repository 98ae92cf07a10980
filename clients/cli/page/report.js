// Builds the page from the JSON that content.cpp writes. Text only ever becomes text nodes.
/* global document, window */
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const rowsAtFirst = 200;
const picturesAtFirst = 12;
const deepestPicture = 7;
/** Each of these shows all of something that starts out short. */
const expanders = [];

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child !== undefined && child !== ""));
  return element;
}

const code = (text) => make("code", {}, text);
const faint = (text) => make("span", { class: "faint" }, text);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const placeOf = (row) => (row.line ? `${row.file}:${row.line}` : row.file);
const placeKey = (row) => `${row.file}\n${String(row.line).padStart(9)}`;

function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
    groups.get(keyOf(row)).push(row);
  }
  return groups;
}

function statusOf(loop) {
  const known = loop.isInBaseline ? " (in the baseline)" : "";
  return make("span", { class: `status ${loop.status}` }, loop.status + known);
}

// The source

/** By name: opens a file's source, and gives its element. */
const sources = new Map();

function noteOf(loop) {
  const count = loop.trips && code([loop.trips, loop.total].filter(Boolean).join(" · "));
  const sentences = [loop.rule && loop.message, ...(loop.notes ?? [])].filter(Boolean);
  return make(
    "div",
    { class: `note ${loop.status}` },
    make("p", {}, statusOf(loop), " ", count),
    ...sentences.map((sentence) => make("p", {}, sentence)),
  );
}

/** A stretch of lines starts at each loop, and has that loop's notes beside it. */
function listingOf(file, loops) {
  const byLine = groupBy(loops, (loop) => loop.line);
  const listing = make("div", {}, file.command && make("p", { class: "caption code faint" }, file.command));
  let lines;
  file.text.split(/\r\n|\r|\n/).forEach((text, index) => {
    const here = byLine.get(index + 1);
    const line = make("div", { class: here ? "line code head" : "line code", "data-line": index + 1, tabindex: -1 }, text);
    if (here || !lines) {
      lines = make("div", {});
      listing.append(make("div", { class: "stretch" }, line, make("div", { class: "notes" }, ...(here ?? []).map(noteOf)), lines));
    } else {
      lines.append(line);
    }
});
  return listing;
}

function sourceSection() {
  const byFile = groupBy(data.loops, (loop) => loop.file);
  const isSmall = data.files.reduce((sum, file) => sum + file.text.length, 0) < 40000;
  const section = make("div", {});
  for (const file of data.files.filter((each) => each.text)) {
    const loops = byFile.get(file.name) ?? [];
    const number = counted(loops.filter((loop) => loop.label).length, "loop");
    const details = make("details", {}, make("summary", {}, code(file.name), faint(` ${number}`)));
    const open = () => {
      if (details.children.length === 1) details.append(listingOf(file, loops));
      details.open = true;
      return details;
    };
    details.addEventListener("toggle", () => details.open && open());
    sources.set(file.name, open);
    if (loops.length > 0) expanders.push(open);
    if (loops.length > 0 && isSmall) open();
    section.append(details);
  }
  return section;
}

function linkTo(row) {
  if (!row.line || !sources.has(row.file)) return placeOf(row);
  const click = (event) => {
    event.preventDefault();
    const line = sources.get(row.file)().querySelector(`[data-line="${row.line}"]`);
    line?.focus();
    line?.scrollIntoView({ block: "center" });
  };
  return make("a", { href: "#source", click }, placeOf(row));
}

// Tables

const compare = (one, other) => (one > other) - (one < other);

/** A column has a `title`, a `cell` for a row, and a `key` to sort and filter by. */
function tableOf(noun, rows, columns, kindOf) {
  const state = { limit: rowsAtFirst, column: null, sign: 1 };
  const body = make("tbody", {});
  const tally = make("span", { class: "faint", role: "status" });
  const change = () => show();
  const search = make("input", { type: "search", input: change });
  const kinds = kindOf ? [...new Set(rows.map(kindOf))] : [];
  const choice = make("select", { change }, make("option", { value: "" }, "all"), ...kinds.map((kind) => make("option", {}, kind)));
  const showAll = () => {
    state.limit = Infinity;
    show();
  };
  const more = make("button", { class: "more", click: showAll }, "Show all");
  const textOf = (row) => [placeOf(row), ...Object.values(row)].filter((it) => typeof it === "string").join(" ").toLowerCase();

  function show() {
    const words = search.value.toLowerCase().split(" ").filter(Boolean);
    const chosen = rows.filter(
      (row) => (!choice.value || kindOf(row) === choice.value) && words.every((word) => textOf(row).includes(word)),
    );
    if (state.column) chosen.sort((one, other) => state.sign * compare(state.column.key(one), state.column.key(other)));
    const shown = chosen.slice(0, state.limit);
    body.replaceChildren();
    for (const row of shown) body.append(make("tr", {}, ...columns.map((column) => make("td", {}, column.cell(row)))));
    tally.textContent = `${shown.length.toLocaleString("en")} of ${counted(chosen.length, noun)}`;
    more.hidden = shown.length === chosen.length;
  }

  const heads = columns.map((column, index) => {
    const click = () => {
      state.sign = state.column === column ? -state.sign : 1;
      state.column = column;
      for (const head of heads) head.removeAttribute("aria-sort");
      heads[index].setAttribute("aria-sort", state.sign > 0 ? "ascending" : "descending");
      show();
    };
    return make("th", { scope: "col" }, make("button", { click }, column.title));
  });
  expanders.push(showAll);
  show();
  const table = make("table", { class: columns.length > 3 ? "wide" : "" }, make("thead", {}, make("tr", {}, ...heads)), body);
  const controls = [make("label", {}, "Filter ", search), kinds.length > 1 ? make("label", {}, "Show ", choice) : "", tally];
  return make("div", {}, rows.length > 1 ? make("div", { class: "controls" }, ...controls) : "", make("div", { class: "scroller" }, table), more);
}

const textColumn = (title, member, dress = String) => ({ title, key: (row) => row[member] ?? "", cell: (row) => dress(row[member] ?? "") });
const placeColumn = { title: "Place", key: placeKey, cell: linkTo };

function loopSection() {
  const order = ["failed", "unknown", "declared", "accepted", "endless", "likely", "bounded", "proved", "exact"];
  const rank = (loop) => order.indexOf(loop.status);
  const columns = [
    { title: "Status", key: rank, cell: statusOf },
    placeColumn,
    textColumn("Function", "function"),
    textColumn("Loop", "label", code),
    textColumn("Trips", "trips", code),
    { title: "At most", key: (loop) => (loop.bound ? Number(loop.bound) : Infinity), cell: (loop) => loop.bound },
  ];
  if (data.loops.some((loop) => loop.measured))
    columns.push({ title: "Measured", key: (loop) => Number(loop.ranTrips || -1), cell: (loop) => loop.measured });
  if (data.loops.some((loop) => loop.rule))
    columns.push({ title: "Why", key: (loop) => loop.rule, cell: (loop) => loop.rule && `${loop.message} [${loop.rule}]` });
  const rows = [...data.loops].sort((one, other) => rank(one) - rank(other));
  return tableOf("row", rows, columns, (loop) => loop.status);
}

function noticeSection() {
  return tableOf("notice", data.notices, [textColumn("Kind", "kind"), placeColumn, textColumn("Notice", "text")], (notice) => notice.kind);
}

function premiseSection() {
  const kindOf = (premise) => (premise.isDeclared ? "declared fact" : "assumption");
  const columns = [{ title: "Kind", key: kindOf, cell: kindOf }, textColumn("Source", "source", code), textColumn("Says", "text"), textColumn("Loops", "loops")];
  return tableOf("premise", data.premises, columns, kindOf);
}

// Work

const functionsById = groupBy(data.functions, (each) => each.id);
const calleeOf = (part) => (functionsById.get(part.callee)?.length === 1 ? functionsById.get(part.callee)[0] : undefined);

/** A bar, and under it those of its parts. `share` is its fraction of the picture's width. */
function boxOf(part, above, share, describe) {
  const callee = calleeOf(part);
  const whole = callee && !above.includes(callee) ? callee : part;
  const text = `${part.name} ${part.trips}`;
  const kind = part.weight === null ? "unknown" : (part.kind ?? "function");
  const tell = () => describe(text);
  const bar = make("div", { class: `bar code ${kind}`, tabindex: 0, title: text, focus: tell, mouseenter: tell }, text);
  const below = make("div", { class: "below" });
  const heaviest = Math.max(1, ...whole.parts.map((each) => each.weight ?? 0));
  const weightOf = (each) => each.weight ?? heaviest;
  const sum = Math.max(1, whole.weight ?? 0, whole.parts.reduce((all, each) => all + weightOf(each), 0));
  for (const each of above.length < deepestPicture && share > 0.01 ? whole.parts : []) {
    const box = boxOf(each, [...above, whole], (share * weightOf(each)) / sum, describe);
    box.style.flexGrow = weightOf(each) / sum;
    below.append(box);
  }
  return make("div", { class: "box" }, bar, below);
}

function pictureOf(entry) {
  const caption = make("figcaption", { class: "caption faint" }, entry.reason);
  const describe = (text) => (caption.textContent = text);
  return make("figure", {}, make("h3", {}, entry.name, " ", faint(entry.order), " ", faint(linkTo(entry))), boxOf(entry, [], 1, describe), caption);
}

function workSection() {
  const called = new Set();
  const visit = (caller, parts) => {
    for (const part of parts) {
      if (part.callee !== caller.id) called.add(part.callee);
      visit(caller, part.parts);
    }
  };
  for (const each of data.functions) visit(each, each.parts);
  const waiting = data.functions.filter((each) => !called.has(each.id));
  const pictures = make("div", {}, ...waiting.splice(0, picturesAtFirst).map(pictureOf));
  const showAll = () => {
    for (const entry of waiting.splice(0)) pictures.append(pictureOf(entry));
    more.hidden = true;
  };
  const more = make("button", { class: "more", click: showAll }, `Show ${counted(waiting.length, "more entry point")}`);
  more.hidden = waiting.length === 0;
  const columns = [
    textColumn("Function", "name"),
    placeColumn,
    { title: "Order", key: (each) => each.weight ?? Infinity, cell: (each) => each.order },
    textColumn("Trips", "trips", code),
  ];
  const legend = ["loop", "call", "routine", "unknown"].map((kind) => make("span", { class: `bar ${kind}` }, kind));
  return make(
    "div",
    {},
    make("p", { class: "faint" }, "Each entry point's trips, with its parts below it. A bar's width is its share, with 100 for any size that is not known."),
    make("div", { class: "legend" }, ...legend),
    pictures,
    more,
    make("h3", {}, "Every function that makes trips"),
    tableOf("function", data.functions, columns),
  );
}

// The page

const source = sourceSection();
const work = ["work", "Where the work goes", data.functions, workSection];
const sections = [
  ...(data.leadsWithWork ? [work] : []),
  ["loops", "Loops", data.loops, loopSection],
  ["notices", "Warnings, and what was not checked", data.notices, noticeSection],
  ["premises", "Assumptions and declared facts", data.premises, premiseSection],
  ...(data.leadsWithWork ? [] : [work]),
  ["source", "Source", [...sources], () => source],
].filter(([, , rows]) => rows.length > 0);

const verdict = make("span", { class: `status ${data.passes ? "proved" : "failed"}` }, data.passes ? "Passes." : "Fails.");
document.title = `${data.title}: ${data.summary}`;
document.body.append(
  make(
    "header",
    {},
    make("h1", {}, data.title),
    make("p", { class: "summary" }, verdict, " ", data.summary),
    make("dl", {}, ...data.record.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])),
    make("nav", {}, ...sections.map(([id, title]) => make("a", { href: `#${id}` }, title))),
  ),
  make("main", {}, ...sections.map(([id, title, , build]) => make("section", { id }, make("h2", {}, title), build()))),
);
window.addEventListener("beforeprint", () => expanders.forEach((expand) => expand()));
