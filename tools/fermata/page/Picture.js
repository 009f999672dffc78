// The picture of a frame: suspends across, bytes down.

const PICTURE_HEIGHT = 360, DIGIT_WIDTH = 8, LABEL_HEIGHT = 13;

function placed(node, box) {
  for (const [side, pixels] of Object.entries(box)) node.style[side] = `${pixels}px`;
  return node;
}

function drawField(field, step, y) {
  const top = y(field.offset), height = Math.max(y(field.offset + field.size) - top, 1);
  const title = `${field.name}: ${counted(field.size, "byte")} at offset ${field.offset}`;
  return field.live.map(([begin, end]) => {
    const width = (end - begin) * step;
    const isUpright = height > width && width < field.name.length * DIGIT_WIDTH;
    const classes = ["field", field.setsSize && "sets-size", isUpright && "upright"];
    const target = field.child ? {href: addressOf(field.child), tabindex: -1} : {};
    const box = html(field.child ? "a" : "div",
      {class: classes.filter(Boolean).join(" "), "data-kind": field.kind, title, ...target},
      height >= LABEL_HEIGHT && html("span", {}, field.name));
    return placed(box, {left: begin * step, top, width, height});
  });
}

function drawAxis(size, y) {
  const tick = 2 ** Math.max(0, Math.ceil(Math.log2(size / 10)));
  const offsets = [size];
  for (let offset = 0; y(offset) < y(size) - LABEL_HEIGHT; offset += tick) offsets.push(offset);
  const axis = html("div", {class: "axis"},
    html("div", {class: "heads"}, "suspend", html("br", {}), "line"),
    html("div", {class: "bytes"},
      offsets.map(offset => placed(html("div", {}, numbers.format(offset)),
                                   {top: Math.max(y(offset) - 8, 0)}))));
  axis.style.width = `${Math.max(numbers.format(size).length, 7) + 1}ch`;
  return axis;
}

// Fills `holder`, which must be in the document, and scrolls to the peak.
function drawPicture(holder, size, {suspends, fields, peak}) {
  const y = offset => offset / (size || 1) * PICTURE_HEIGHT;
  const scroller = html("div", {class: "scroller", role: "img",
                                "aria-label": "The bytes that each field holds at each suspend"});
  holder.replaceChildren(drawAxis(size, y), scroller);
  const largest = suspends.reduce((most, {line}) => Math.max(most, line), suspends.length);
  const least = Math.max(`${largest}`.length, 3) * DIGIT_WIDTH + 8;
  const step = Math.max(least, Math.floor(scroller.clientWidth / suspends.length));
  const width = step * suspends.length;

  const heads = placed(html("div", {class: "heads"}), {width});
  scroller.append(heads, placed(
    html("div", {class: "bytes"}, fields.map(field => drawField(field, step, y)),
      placed(html("div", {class: "peak"}), {left: peak * step, width: step})),
    {width, height: PICTURE_HEIGHT}));
  // There may be tens of thousands of suspends, so only those in sight get a heading.
  scroller.onscroll = () => {
    const first = Math.floor(scroller.scrollLeft / step);
    const seen = suspends.slice(first, first + Math.ceil(scroller.clientWidth / step) + 1);
    heads.replaceChildren(...seen.map(({line, isFinal, bytes}, n) => placed(
      html("div", {class: first + n === peak ? "alert" : "", title: counted(bytes, "live byte")},
           isFinal ? "final" : first + n, html("br", {}), line || ""),
      {left: (first + n) * step, width: step})));
  };
  scroller.scrollLeft = (peak + 0.5) * step - scroller.clientWidth / 2;
  scroller.onscroll();
}
