// Draws marks on a canvas whose units are the panel's own pixels.
import { item } from "./film.js";

export const RIM = { solid: 0, ring: 1.6, badge: 3 };

// Fractions of the plotting area to pixels, as x0, y0, x1, y1, ...
export function toPixels({ box: [left, bottom, width, height], height: full }, xy) {
  return xy.map((value, j) => (j % 2 ? full - bottom - value * height : left + value * width));
}

export function labelColor(film, label) {
  return label < 0 ? film.roles.muted : film.colors[label % film.colors.length];
}

function colorOf(mark, i, { film, roles }) {
  if (mark.role) return roles[mark.role];
  if (mark.labels) return labelColor(film, item(mark.labels, i));
  const j = mark.rgb.length > 3 ? 3 * i : 0;
  return `rgb(${mark.rgb[j]},${mark.rgb[j + 1]},${mark.rgb[j + 2]})`;
}

function shapeOf(mark, i, { outlines }) {
  if (mark.shape) return item(mark.shape, i);
  const label = mark.labels ? item(mark.labels, i) : 0;
  return label < 0 ? outlines.length - 1 : label % (outlines.length - 1);
}

function trace(context, outlines, shape, x, y, size) {
  context.beginPath();
  if (shape === 0) context.arc(x, y, size, 0, 2 * Math.PI);
  else for (const [dx, dy] of outlines[shape]) context.lineTo(x + dx * size, y - dy * size);
  context.closePath();
}

// Thousands of small markers: drawing each kind once and copying its pixels is many times faster than paths.
function stamp(context, mark, at, look) {
  const { width, height } = context.canvas;
  const scale = context.getTransform().a;
  const reach = Math.ceil(1.5 * mark.size[0] * scale);
  const side = 2 * reach + 1;
  const layer = new ImageData(width, height);
  const pixels = layer.data;
  const stamps = new Map();
  const scratch = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  for (let i = 0; 2 * i < at.length; i++) {
    const label = mark.labels ? item(mark.labels, i) : 0;
    if (!stamps.has(label)) {
      scratch.fillStyle = colorOf(mark, i, look);
      scratch.fillRect(0, 0, 1, 1);
      const [r, g, b] = scratch.getImageData(0, 0, 1, 1).data;
      scratch.reset();
      trace(scratch, look.film.outlines, shapeOf(mark, i, look.film), side / 2, side / 2, mark.size[0] * scale);
      scratch.fill();
      const cover = scratch.getImageData(0, 0, side, side).data.filter((_, j) => j % 4 === 3);
      const covered = [...cover.keys()].filter((j) => cover[j]);
      const offsets = covered.map((j) => 4 * (Math.floor(j / side) * width + (j % side)));
      stamps.set(label, { r, g, b, offsets, shares: covered.map((j) => (cover[j] / 255) * mark.alpha[0]) });
    }
    const x = Math.floor(at[2 * i] * scale) - reach;
    const y = Math.floor(at[2 * i + 1] * scale) - reach;
    if (!(x >= 0 && y >= 0 && x + side <= width && y + side <= height)) continue;
    const { r, g, b, offsets, shares } = stamps.get(label);
    for (let j = 0; j < offsets.length; j++) {
      const p = 4 * (y * width + x) + offsets[j];
      const alpha = shares[j] * 255 + pixels[p + 3] * (1 - shares[j]);
      const weight = (shares[j] * 255) / alpha;
      pixels[p] += (r - pixels[p]) * weight;
      pixels[p + 1] += (g - pixels[p + 1]) * weight;
      pixels[p + 2] += (b - pixels[p + 2]) * weight;
      pixels[p + 3] = alpha;
    }
  }
  context.drawImage(toCanvas(layer), 0, 0, width / scale, height / scale);
}

function toCanvas(image) {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function points(context, mark, at, look) {
  const alike = mark.style === "solid" && !mark.rgb && !(mark.shape?.length > 1) && mark.size.length + mark.alpha.length === 2;
  if (alike && at.length > 3000) return stamp(context, mark, at, look);
  context.lineWidth = RIM[mark.style];
  let color;
  for (let i = 0; 2 * i < at.length; i++) {
    if (color !== (color = colorOf(mark, i, look))) {
      context.strokeStyle = color;
      context.fillStyle = mark.style === "badge" ? look.roles.paper : color;
    }
    context.globalAlpha = item(mark.alpha, i);
    trace(context, look.film.outlines, shapeOf(mark, i, look.film), at[2 * i], at[2 * i + 1], item(mark.size, i));
    if (mark.style !== "ring") context.fill();
    if (mark.style !== "solid") context.stroke();
  }
}

function paths(context, mark, at, look) {
  const filled = mark.kind === "Areas";
  if (mark.dashed) context.setLineDash([6, 5]);
  let end = 0;
  mark.lengths.forEach((length, i) => {
    context.beginPath();
    for (let j = 0; j < length; j++, end += 2) context.lineTo(at[end], at[end + 1]);
    context.fillStyle = context.strokeStyle = colorOf(mark, i, look);
    context.globalAlpha = item(mark.alpha, i);
    if (filled) {
      context.closePath();
      context.fill();
      context.globalAlpha = 1;
    }
    const width = item(mark.size, i);
    context.lineWidth = width;
    if (width) context.stroke();
    if (mark.arrow) arrowhead(context, ...at.subarray(end - 4, end), 6 + 2 * width);
  });
}

function arrowhead(context, fromX, fromY, x, y, size) {
  if (x === fromX && y === fromY) return;
  const angle = Math.atan2(y - fromY, x - fromX);
  context.beginPath();
  context.moveTo(x, y);
  for (const side of [-0.4, 0.4]) context.lineTo(x - size * Math.cos(angle + side), y - size * Math.sin(angle + side));
  context.fill();
}

function text(context, mark, at, look) {
  Object.assign(context, { textAlign: mark.align, strokeStyle: look.roles.paper, lineWidth: 4 });
  mark.texts.forEach((words, i) => {
    const size = item(mark.size, i);
    const place = [at[2 * i] + mark.offset[0], at[2 * i + 1] - mark.offset[1] + 0.36 * size];
    context.font = `${mark.bold ? 700 : 400} ${size}px ${look.font}`;
    context.fillStyle = colorOf(mark, i, look);
    context.globalAlpha = item(mark.alpha, i);
    if (mark.halo) context.strokeText(words, ...place);
    context.fillText(words, ...place);
  });
}

function image(context, mark, [left, top, right, bottom]) {
  const picture = new ImageData(mark.width, mark.height);
  picture.data.fill(255);
  mark.pixels.forEach((value, j) => (picture.data[4 * Math.floor(j / mark.channels) + (j % mark.channels)] = value));
  context.imageSmoothingEnabled = mark.smooth;
  context.globalAlpha = mark.alpha[0];
  context.drawImage(toCanvas(picture), left, top, right - left, bottom - top);
}

const PAINTERS = { Points: points, Lines: paths, Areas: paths, Text: text, Image: image };

export function paint(context, panel, mark, xy, look) {
  context.save();
  context.lineJoin = "round";
  // Text and handles may stand over the edge of the plotting area.
  if (mark.kind !== "Text" && !mark.gesture) {
    const [left, bottom, width, height] = panel.box;
    context.beginPath();
    context.rect(left, panel.height - bottom - height, width, height);
    context.clip();
  }
  PAINTERS[mark.kind](context, mark, toPixels(panel, xy), look);
  context.restore();
}
