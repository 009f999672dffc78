// The list of coroutines. It is one stop for Tab, and the arrow keys move within it.

const ORDERS = {
  name: {title: "Name", value: item => item.name.toLowerCase(), sign: 1},
  bytes: {title: "Bytes", value: item => item.size ?? -1, sign: -1, kind: "number"},
  heap: {title: "Its frame", value: item => item.heapCallers, sign: -1, kind: "number"},
};

function summarizeOrigin(item) {
  if (!isCoroutine(item)) return "";
  if (item.heapCallers) return html("span", {class: "alert"}, `heap ×${item.heapCallers}`);
  if (item.isOnStack) return "stack";
  if (item.isAddressTaken) return "by pointer";
  if (!item.callers.length) return "no calls";
  return item.callers.every(isElided) ? "elided" : "cached";
}

function listItems(program, {search: text, sort, reversed}) {
  const {value, sign} = ORDERS[sort], way = reversed ? -sign : sign;
  const sorted = program.items.map(item => [value(item), item])
    .sort(([a], [b]) => way * ((a > b) - (a < b))).map(([, item]) => item);
  return searchItems(program, sorted, text);
}

function drawList(items, {sort, reversed}, chosen) {
  const headings = Object.entries(ORDERS).map(([name, {title, kind}]) => {
    const button = html("button", {type: "button", id: `by-${name}`}, title);
    button.onclick = () => change({sort: name, reversed: name === sort && !reversed});
    return [button, kind];
  });
  const focused = document.activeElement.id;
  byId("list").replaceChildren(table("items", headings, items, item => [
    [html("a", {href: addressOf(item), title: item.name, "data-item": item.address, tabindex: -1},
          html("bdi", {}, item.name)),
     html("div", {class: "faint path", title: item.file},
          html("bdi", {}, source(item.file, item.line)))],
    isCoroutine(item) ? numbers.format(item.size) : "–", summarizeOrigin(item)],
    Math.max(ROWS_AT_ONCE, Math.min(items.indexOf(chosen) + 20, 5 * ROWS_AT_ONCE))),
    items.length ? "" : html("p", {class: "faint"}, "Nothing matches."));
  const rises = ORDERS[sort].sign > 0 !== reversed;
  byId(`by-${sort}`).parentNode.setAttribute("aria-sort", rises ? "ascending" : "descending");
  byId("list").scrollTop = 0;
  if (focused.startsWith("by-")) byId(focused).focus();
}

const listLinks = () => [...byId("list").querySelectorAll("a")];

function markChosen(chosen, shouldScroll) {
  const links = listLinks(), current = links.find(each => each.dataset.item === chosen?.address);
  for (const each of links) {
    each.tabIndex = each === (current ?? links[0]) ? 0 : -1;
    each.ariaCurrent = each === current ? "true" : null;
  }
  if (shouldScroll) current?.closest("tr").scrollIntoView({block: "nearest"});
}

function moveInList(event) {
  const step = {ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10,
                Home: -Infinity, End: Infinity}[event.key];
  const at = listLinks().indexOf(event.target);
  if (!step || at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (at === 0 && step === -1) return byId("search").focus();
  if (at + step >= listLinks().length) byId("list").querySelector(".more").click();
  const links = listLinks(), next = links[Math.max(0, Math.min(at + step, links.length - 1))];
  next.focus();
  change({item: next.dataset.item});
}
