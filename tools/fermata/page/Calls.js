// Tables of calls, and the view of all those that allocate.

const link = (item, name = item.name) =>
  item ? html("a", {href: addressOf(item)}, breakable(name)) : breakable(name);

function describeOutcome(call) {
  if (isElided(call)) return call.storage === "frame" ? "elided into the frame" : "on the stack";
  return [html("span", {class: allocates(call) ? "alert" : "strong"}, call.storage), ": ",
          breakable(call.reason),
          call.lostFile && faint("at ", breakable(source(call.lostFile, call.lostLine))),
          call.advice && html("div", {class: "advice"}, html("b", {}, "Try: "),
                              // An option should not break at its hyphens.
                              call.advice.split(/(-mllvm \S+)/)
                                .map((part, n) => n % 2 ? html("code", {}, part) : part))];
}

function callTable(name, heading, calls, who) {
  const hasCounts = calls.some(call => call.count !== null);
  const count = call => call.count === null ? "" : numbers.format(call.count);
  return table(`calls ${name}`,
    [...hasCounts ? [["Runs", "number"]] : [], [heading, "who"], ["Its frame"]],
    calls.toSorted((a, b) => (b.count ?? -1) - (a.count ?? -1) || allocates(b) - allocates(a)),
    call => [...hasCounts ? [count(call)] : [],
             [who(call), faint(breakable(source(call.file, call.line)))], describeOutcome(call)]);
}

function describeAllocations(program, text) {
  const all = program.calls.filter(allocates), calls = searchCalls(all, text);
  const virtual = searchItems(
    program, program.items.filter(item => item.isAddressTaken && !item.isOnStack), text);
  const order = calls.some(call => call.count !== null)
    ? "The most frequent come first." : "Compile with -fprofile-use to rank them.";
  return [
    html("h2", {}, text ? `${counted(calls.length, "call")} found` : "Calls that allocate"),
    html("p", {class: "faint"}, all.length ? order : "No direct call allocates."),
    calls.length > 0 && callTable("allocations", "Call", calls,
      call => [link(call.callee, call.name), " in ", link(call.caller)]),
    virtual.length > 0 && [
      html("h3", {}, "Calls through a pointer are never elided. These may have some"),
      table("virtual", [["Coroutine"], ["Source"]], virtual,
            item => [link(item), breakable(source(item.file, item.line))])]];
}
