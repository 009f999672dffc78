// One coroutine, or one ordinary function that calls coroutines.

const key = (kind, text = kind) => html("span", {class: "key", "data-kind": kind}, text);

function describeOrigin(item) {
  if (item.isOnStack) return "It ends within its first call, so it never allocates.";
  const total = item.callers.length, elided = item.callers.filter(isElided).length;
  const cached = total - elided - item.heapCallers;
  const names = [...new Set(item.callers.filter(allocates).map(call => call.caller))];
  const others = names.splice(3);
  return [
    names.length > 0 && [
      html("span", {class: "alert"}, "Allocated by "),
      names.flatMap((caller, n) => [n > 0 && ", ", link(caller)]),
      others.length > 0 && ` and ${numbers.format(others.length)} more`, ". "],
    total ? `Of ${counted(total, "direct call")}, ${item.heapCallers} on the heap, ` +
            `${cached ? `${cached} cached, ` : ""}${elided} elided. `
          : "No direct call of it is recorded. ",
    (item.isAddressTaken || !total) &&
      `Each call through a pointer${total ? "" : ", or from code without a record,"} ` +
      `${item.isCached ? "uses the cache" : "allocates"}.`];
}

function describeFrame({suspends, fields, peak}) {
  const liveAt = field => field.live
    .map(([begin, end]) => end - begin > 1 ? `${begin}–${end - 1}` : begin).join(", ");
  const line = suspends[peak]?.line ? `, line ${suspends[peak].line},` : "";
  return [
    suspends.length > 0 && [
      html("div", {id: "picture"}),
      html("p", {},
        ["promise", "local", "value", "child"].map(kind => key(kind)),
        key("header", "bookkeeping"), key("unused"),
        html("span", {id: "peak", class: "alert"},
             `Suspend ${peak}${line} sets the size, with ` +
             `${counted(suspends[peak].bytes, "live byte")}. The fields with ● are live there.`))],
    html("h3", {}, "Fields, largest first"),
    table("fields",
      [["", "mark"], ["Name"], ["Kind"], ["Line", "number"], ["Offset", "number"],
       ["Bytes", "number"], ["Live at suspends"]],
      fields.toSorted((a, b) => b.size - a.size),
      field => [field.setsSize && html("span", {class: "alert", title: "Sets the size"}, "●"),
                link(field.child, field.name), key(field.kind), field.line || "",
                numbers.format(field.offset), numbers.format(field.size), liveAt(field)])];
}

function describeItem(item, details) {
  const facts = [source(item.file, item.line)];
  if (isCoroutine(item)) {
    facts.push(counted(item.size, "byte"), `aligned to ${details.alignment}`,
               `${counted(details.padding, "byte")} of padding`);
    if (details.otherSizes.length)
      facts.push(`${details.otherSizes.join(" or ")} bytes in other translation units`);
  } else {
    facts.push("not a coroutine");
  }
  return [
    html("h2", {}, breakable(item.name)),
    faint(breakable(facts.join(" · "))),
    html("details", {class: "faint"}, html("summary", {}, "Full name"),
         html("p", {}, details.fullName), html("p", {}, details.symbol)),
    isCoroutine(item) && [html("p", {id: "origin"}, describeOrigin(item)), describeFrame(details)],
    item.callers.length > 0 && [
      html("h3", {}, "Calls of it"),
      callTable("callers", "Caller", item.callers, call => link(call.caller))],
    item.calls.length > 0 && [
      html("h3", {}, "Calls that it makes"),
      callTable("callees", "Callee", item.calls, call => link(call.callee, call.name))]];
}
