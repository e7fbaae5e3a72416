const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g;

/** Past this depth the indent stops growing: it would grow with the square of a hostile body's size. */
const DEEPEST_INDENT = 32;

/** @typedef {{ text: string, kind?: 'name' | 'string' | 'literal' }} Piece */

/** @param {string} text */
export function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Lays JSON out by changing only the white space between its tokens. Parsing and printing it would round
 * 64-bit numbers, reorder names that look like numbers and drop repeated ones.
 *
 * @param {string} json
 * @returns {Generator<Piece>}
 */
export function* layOut(json) {
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}`;
  const colonFollows = /\s*:/y;
  for (const { 0: text, index } of json.matchAll(TOKEN)) {
    if (text === '{' || text === '[') {
      depth++;
      yield { text: text + newLine() };
    } else if (text === '}' || text === ']') {
      depth--;
      yield { text: newLine() + text };
    } else if (text === ',') {
      yield { text: text + newLine() };
    } else if (text === ':') {
      yield { text: ': ' };
    } else if (text.startsWith('"')) {
      colonFollows.lastIndex = index + text.length;
      yield { text, kind: colonFollows.test(json) ? 'name' : 'string' };
    } else {
      yield { text: text.replace(/\s/g, ''), kind: 'literal' };
    }
  }
}
