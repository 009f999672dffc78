// Unpacks the blocks that Page.cpp has written.

function unpack(number) {
  const text = atob(byId("blocks").children[number].textContent);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n !== text.length; ++n) bytes[n] = text.charCodeAt(n);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")))
    .json();
}

const isElided = call => call.storage === "frame" || call.storage === "stack";
const allocates = call => !isElided(call) && call.storage !== "cached";
const isCoroutine = item => item.size !== null;

// An item is a coroutine, or another function that calls one.
async function loadProgram() {
  const index = await unpack(0), texts = index.strings;
  const items = index.items.map(
    ([address, name, file, line, lastLine, size, isOnStack, isAddressTaken, isCached, fields],
     number) => ({
      number, address, name: texts[name], file: texts[file], line, lastLine, size, isOnStack,
      isAddressTaken, isCached, fieldNames: fields, calls: [], callers: [], heapCallers: 0}));
  const calls = index.calls.map(
    ([caller, callee, name, file, line, storage, reason, advice, lostFile, lostLine, count]) => ({
      caller: items[caller], callee: items[callee], name: texts[name], file: texts[file], line,
      storage: texts[storage], reason: texts[reason], advice: texts[advice],
      lostFile: texts[lostFile], lostLine, count}));
  for (const call of calls) {
    call.caller.calls.push(call);
    call.callee?.callers.push(call);
    if (call.callee && allocates(call)) ++call.callee.heapCallers;
  }
  return {...index, texts, items, calls};
}

async function loadDetails(program, item) {
  const block = await unpack(1 + Math.floor(item.number / program.itemsPerBlock));
  const details = block[item.number % program.itemsPerBlock];
  const atPeak = ([begin, end]) => begin <= details.peak && details.peak < end;
  return {
    ...details,
    suspends: details.suspends?.map(([line, isFinal, bytes]) => ({line, isFinal, bytes})),
    fields: details.fields?.map(([name, kind, line, offset, size, live, child]) => ({
      name, kind, line, offset, size, live, child: program.items[child],
      setsSize: live.some(atPeak)}))};
}
