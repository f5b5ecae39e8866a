// Shows the reports' own charts, tables and notes.

/** @import { ChartBlock, Report, TableBlock } from "./shapes.js" */
import { h } from "./dom.js";
import { button, figure, fold, problemList } from "./widgets.js";

/** @param {ChartBlock} chart */
function drawing({ title, svg, is_wide }) {
  const image = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  image.setAttribute("role", "img");
  image.setAttribute("aria-label", title);
  // Past this it scrolls, so that its text stays legible.
  image.style.minWidth = `${0.7 * Number(image.getAttribute("width"))}px`;
  return h("figure.card", { class: is_wide && "wide" }, h("h3", {}, title), image);
}

/** @param {TableBlock} table */
function grid({ title, header, numeric, rows, rows_left_out, is_folded }) {
  /** @param {string} tag @param {string[]} cells */
  const row = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell, column) => h(tag, { class: numeric[column] && "number" }, cell)),
    );
  const table = [
    h(
      "table",
      { "aria-label": title },
      h("thead", {}, row("th", header)),
      h(
        "tbody",
        {},
        rows.map((it) => row("td", it)),
      ),
    ),
    rows_left_out > 0 && h("p.muted", {}, `The command line's CSV export has ${figure(rows_left_out)} more rows.`),
  ];
  return h("section.card.wide", {}, is_folded ? fold(title, table) : [h("h3", {}, title), table]);
}

/** @param {string} name @param {string} type @param {string} text */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Everything below a report's verdict. @param {Report} report */
export function reportBody({ answer, blocks, unsimulated, basis, html }) {
  const notes = blocks.filter((block) => block.kind === "note");
  const charts = blocks.filter((block) => block.kind === "chart");
  // The headline already draws who wins, and a matrix is there for its heat map.
  if (answer.command === "sim") charts.splice(2, 0, ...charts.splice(0, 2).slice(1));
  if (answer.command === "matrix") charts.reverse();
  const name = `warmath-${answer.command}`;
  return [
    problemList(answer.warnings, "warning"),
    unsimulated.length > 0 && h("p.unsimulated", {}, h("strong", {}, "Not simulated. "), unsimulated.join(". "), "."),
    h(".cards", {}, charts.map(drawing), blocks.filter((block) => block.kind === "table").map(grid)),
    h(
      ".notes",
      {},
      notes.map((note) => h("p", {}, note.text)),
    ),
    h(
      "footer",
      {},
      h("span.basis", {}, `${basis} · ± is a 95% interval`),
      html && button("Download the report", () => download(`${name}.html`, "text/html", html)),
      html && button("JSON", () => download(`${name}.json`, "application/json", JSON.stringify(answer, null, 2))),
    ),
  ];
}

/** The charts, tables and notes that start with these words, in that order. @param {Report} report @param {string[]} starts */
export function reportPart({ blocks }, starts) {
  const parts = starts.flatMap((start) => {
    const found = blocks.find((block) => (block.kind === "note" ? block.text : block.title).startsWith(start));
    if (!found) return [];
    if (found.kind === "note") return h("p.notes", {}, found.text);
    return found.kind === "chart" ? drawing(found) : grid(found);
  });
  return h(".cards", {}, parts);
}
