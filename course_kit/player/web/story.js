// What is said about a frame: caption, objective, table, legend and source. All of it goes in as text.
import { labelColor, RIM } from "./paint.js";

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const tableRow = (cells, tag = "td") => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));

function legendEntry(film, { text, color, shape, style }) {
  const paint = color === "ink" ? "currentColor" : (film.roles[color] ?? labelColor(film, color));
  const points = film.shapes[shape].map(([x, y]) => [5.5 * x, -5.5 * y]).join(" ");
  const marker = drawn("polygon", { points, fill: style === "solid" ? paint : "none", stroke: paint, "stroke-width": RIM[style] });
  return make("span", {}, drawn("svg", { viewBox: "-9 -9 18 18" }, marker), text);
}

function codeLine(line) {
  const pieces = line.split(/("[^"]*"|#.*|\b(?:def|for|in|while|if|elif|else|not|and|or|return|yield|from|continue|break)\b)/);
  const kind = (piece) => ({ "#": "comment", '"': "string" })[piece[0]] ?? "keyword";
  return make("div", {}, ...pieces.map((piece, i) => (i % 2 ? make("span", { className: kind(piece) }, piece) : piece)));
}

export class Story {
  constructor(part) {
    this.part = part;
    part("unfold").onclick = () => {
      part("unfold").ariaExpanded = part("source").classList.toggle("whole");
      this.showSource(this.source);
    };
  }

  load(film) {
    const { part } = this;
    const any = (name) => film.frames.some((frame) => frame[name]);
    this.film = film;
    part("legend").replaceChildren(...film.legend.map((key) => legendEntry(film, key)));
    part("notes").textContent = film.notes.join(" ");
    part("objective").hidden = !any("objective");
    part("curve").style.display = film.frames.length > 1 ? "" : "none";
    part("objective-name").textContent = film.objective;
    part("sheet").hidden = !any("table");
    part("sheet").classList.toggle("wide", film.frames.some(({ table }) => table?.rows[0].length > 5));
    (part("sheet").matches(".wide") ? part("scene") : part("story")).append(part("sheet"));
    part("story").hidden = !any("caption") && !any("objective") && !any("table");
    part("source").hidden = !any("source");
    const heights = film.frames.map(({ source }) => (source ? source.last - source.first + 1 : 0));
    part("code").style.setProperty("--lines", Math.min(6, Math.max(...heights)));
  }

  show(step) {
    const frame = this.film.frames[step];
    this.part("heading").textContent = frame.heading;
    this.part("caption").textContent = frame.caption;
    this.showObjective(step);
    this.showTable(frame.table);
    this.showSource(frame.source);
  }

  // The curve so far, on the scale of the whole run, so that it never jumps.
  showObjective(step) {
    const { frames } = this.film;
    const known = frames.flatMap(({ objective }, at) => (objective ? [{ at, value: objective[0], text: objective[1] }] : []));
    this.part("objective-value").textContent = frames[step].objective?.[1] ?? "not yet known";
    if (!known.length) return;
    const [low, high] = [-1, 1].map((sign) => known.reduce((a, b) => (sign * b.value > sign * a.value ? b : a)));
    const left = 10 + 7.2 * Math.max(low.text.length, high.text.length);
    const x = ({ at }) => left + 8 + ((284 - left) * at) / Math.max(1, frames.length - 1);
    const y = ({ value }) => 80 - 70 * ((value - low.value) / (high.value - low.value) || 0);
    const past = known.filter(({ at }) => at <= step);
    const dots = frames.length > 40 ? past.slice(-1) : past;
    this.part("curve").replaceChildren(
      drawn("path", { class: "axis", d: `M${left} 2V88H298` }),
      ...[...new Set([low, high])].map((end) => drawn("text", { x: left - 6, y: y(end) + 4 }, end.text)),
      drawn("text", { x: 298, y: 103 }, "steps"),
      drawn("polyline", { points: past.map((point) => [x(point), y(point)]).join(" ") }),
      ...dots.map((point) => drawn("circle", { cx: x(point), cy: y(point), r: point.at === step ? 5 : 2.5 })),
    );
  }

  showTable(table) {
    const rows = table?.rows.map((cells, i) => tableRow(cells, i ? "td" : "th")) ?? [];
    const marked = table?.marked.map((i) => rows[i + 1]) ?? [];
    for (const row of marked) row.className = "marked";
    this.part("table").replaceChildren(...rows);
    if (marked.length) this.part("sheet").scrollTop = marked[0].offsetTop - this.part("sheet").clientHeight / 2;
  }

  showSource(source) {
    this.source = source;
    const whole = this.part("source").matches(".whole");
    this.part("unfold").textContent = !source ? "" : whole ? `All of ${source.name}` : `What ran, in ${source.name}`;
    const lines = source ? this.film.listings[source.code].split("\n") : [];
    const ran = (i) => source.first <= i && i <= source.last;
    const indent = whole ? 0 : Math.min(...lines.filter((line, i) => ran(i) && line).map((line) => line.search(/\S/)));
    const shown = lines.flatMap((line, i) => {
      return whole || ran(i) ? [Object.assign(codeLine(line.slice(indent)), { className: ran(i) ? "marked" : "" })] : [];
    });
    this.part("code").replaceChildren(...shown);
  }
}
