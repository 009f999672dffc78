// Builds elements. Names and paths reach the document only as text nodes.

const ROWS_AT_ONCE = 200;
const byId = id => document.getElementById(id);

function html(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const numbers = new Intl.NumberFormat("en");
const counted = (count, noun) => `${numbers.format(count)} ${noun}${count === 1 ? "" : "s"}`;
const source = (file, line) => line ? `${file}:${line}` : file;
const faint = (...children) => html("div", {class: "faint"}, children);

// Lets a long name or path break after its separators.
const breakable = text =>
  text.split(/(?<=::|\/|, )/).flatMap((part, n) => n ? [html("wbr", {}), part] : [part]);

// Only the first rows are in the document, however many there are. A heading is a pair of its
// content and the class of its column.
function table(name, headings, rows, cellsOf, first = ROWS_AT_ONCE) {
  const body = html("tbody", {}), more = html("button", {type: "button", class: "more"});
  const showUpTo = count => {
    for (const row of rows.slice(body.rows.length, count))
      body.append(html("tr", {}, cellsOf(row).map((cell, n) =>
        html("td", {class: headings[n][1] ?? ""}, cell))));
    more.hidden = count >= rows.length;
    more.textContent = `Show more of ${numbers.format(rows.length)}`;
  };
  more.onclick = () => showUpTo(2 * body.rows.length);
  showUpTo(first);
  const head = headings.map(([content, kind]) => html("th", {class: kind ?? ""}, content));
  return html("div", {class: name},
    html("table", {}, html("thead", {}, html("tr", {}, head)), body), more);
}
