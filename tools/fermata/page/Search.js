// Each word of a search must match. A word gets a rank, and the lowest sum comes first.

const NO_MATCH = Infinity;

function parseSearch(text) {
  return text.toLowerCase().split(/\s+/).filter(Boolean).map(word => {
    // A column may follow, as compilers print it.
    const [, file, line] = word.match(/^(.*?[^:]):(\d+)(?::\d+)?:?$/) ?? [];
    return {word, file, line: Number(line)};
  });
}

function rankName(name, word) {
  const lower = name.toLowerCase();
  if (!lower.includes(word)) return NO_MATCH;
  const own = lower.replace(/<[^<>]*>|\([^()]*\)/g, "");
  return own === word || own.endsWith(`::${word}`) ? 0 : own.includes(word) ? 1 : 2;
}

function rankPlace(path, first, last, {word, file, line}) {
  const lower = path.toLowerCase();
  if (!file) return lower.includes(word) ? 3 : NO_MATCH;
  if (!lower.endsWith(file) || line < first || last < line) return NO_MATCH;
  return line === first ? 0 : 1;
}

// `rankWord` takes a word, and gives the function that ranks a row by it.
function search(rows, text, rankWord) {
  const rankers = parseSearch(text).map(rankWord);
  if (!rankers.length) return rows;
  return rows.map(row => [rankers.reduce((sum, rank) => sum + rank(row), 0), row])
    .filter(([rank]) => rank !== NO_MATCH).sort(([a], [b]) => a - b).map(([, row]) => row);
}

const searchItems = (program, items, text) => search(items, text, term => {
  const isInText = program.texts.map(each => each.toLowerCase().includes(term.word));
  return item => Math.min(rankName(item.name, term.word),
                          rankPlace(item.file, item.line, item.lastLine, term),
                          item.fieldNames.some(name => isInText[name]) ? 4 : NO_MATCH);
});

// Calls keep their order, which is by how often they run.
const searchCalls = (calls, text) => search(calls, text, term => call =>
  [call.name, call.caller.name, call.reason, call.advice]
    .some(each => each.toLowerCase().includes(term.word)) ||
  rankPlace(call.file, call.line, call.line, term) !== NO_MATCH ? 0 : NO_MATCH);
