// All state is in the address, so links, Back and reload work. A link adds to the history;
// typing, sorting and the arrow keys do not.

const DEFAULTS = {view: "frames", item: "", search: "", sort: "bytes", reversed: false};
let program, shown = {}, listed = [];

function readState() {
  const state = {...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1)))};
  return {...state, sort: Object.hasOwn(ORDERS, state.sort) ? state.sort : DEFAULTS.sort,
          reversed: state.reversed === "true"};
}

const addressWith = changes => "#" + new URLSearchParams(
  Object.entries({...shown, ...changes}).filter(([name, value]) => value !== DEFAULTS[name]));

// A search among calls means little for the list of coroutines.
const addressOf = item => addressWith(
  {view: "frames", item: item.address, search: shown.view === "calls" ? "" : shown.search});

function change(changes) {
  history.replaceState(null, "", addressWith(changes));
  show();
}

async function showItem(item) {
  const pane = byId("detail"), state = shown;
  const details = item && await loadDetails(program, item);
  if (state !== shown) return;
  const hadFocus = pane.contains(document.activeElement);
  pane.replaceChildren(html("div", {}, item ? describeItem(item, details) : faint(
    state.item ? "This program has no function with that address." : "No coroutine to show.")));
  const draw = () => byId("picture") && drawPicture(byId("picture"), item.size, details);
  draw();
  window.onresize = draw;
  pane.scrollTop = 0;
  if (hadFocus) pane.focus();
}

async function show() {
  const before = shown, pane = byId("detail");
  const state = shown = readState(), showsCalls = state.view === "calls";
  const differs = (...names) => names.some(name => state[name] !== before[name]);
  pane.ariaBusy = "true";
  document.body.classList.toggle("wide", showsCalls);
  if (byId("search").value !== state.search) byId("search").value = state.search;
  for (const view of ["frames", "calls"]) {
    byId(`${view}-tab`).href = addressWith({view, search: ""});
    byId(`${view}-tab`).ariaCurrent = (view === "calls") === showsCalls ? "page" : null;
  }

  let title = "Calls that allocate";
  if (showsCalls) {
    pane.replaceChildren(html("div", {}, describeAllocations(program, state.search)));
    pane.scrollTop = 0;
  } else {
    const isNewList = differs("view", "search", "sort", "reversed");
    if (isNewList) listed = listItems(program, state);
    const chosen = state.item ? program.items.find(item => item.address === state.item) : listed[0];
    if (isNewList) drawList(listed, state, chosen);
    markChosen(chosen, differs("view", "item"));
    await showItem(chosen);
    title = chosen?.name ?? "Coroutine frames";
  }
  if (state !== shown) return;
  document.title = `${title} – ${byId("program").textContent}`;
  pane.ariaBusy = "false";
}

function describeProgram() {
  const {inputs, gaps, items, calls} = program, coroutines = items.filter(isCoroutine);
  const names = inputs.map(path => path === "-" ? "standard input" : path.split("/").pop());
  byId("program").textContent =
    names.length > 3 ? `${names[0]} and ${names.length - 1} more files` : names.join(", ");
  byId("program").title = inputs.join("\n");
  byId("frames-tab").textContent = counted(coroutines.length, "coroutine");
  byId("calls-tab").textContent = counted(calls.filter(allocates).length, "allocating call");
  const cached = calls.filter(call => call.storage === "cached").length;
  byId("totals").textContent =
    `${numbers.format(calls.filter(isElided).length)} of ${counted(calls.length, "call")} elided` +
    (cached ? `, and ${numbers.format(cached)} cached` : "");
  const bare = coroutines.filter(item => !item.line).length;
  if (gaps.length) byId("notices").append(html("p", {},
    html("b", {}, "This report is partial: "), gaps.slice(0, 4).join("; "),
    gaps.length > 4 ? `; and ${gaps.length - 4} more.` : "."));
  if (bare) byId("notices").append(html("p", {},
    html("b", {}, `${bare === coroutines.length ? "Compiled" : counted(bare, "coroutine") +
                   " compiled"} without -g: `), "lines and the names of locals are missing."));
}

function listen() {
  const box = byId("search");
  window.onhashchange = show;
  box.oninput = () => change({search: box.value, item: ""});
  box.onkeydown = event => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    (shown.view === "calls" ? byId("detail").querySelector("a") : listLinks()[0])?.focus();
  };
  byId("list").onkeydown = moveInList;
  byId("list").onclick = event => {
    if (!event.target.closest("a")) event.target.closest("tbody tr")?.querySelector("a").click();
  };
  document.onkeydown = event => {
    if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    box.select();
  };
}

loadProgram().then(loaded => {
  program = loaded;
  describeProgram();
  listen();
  show();
});
