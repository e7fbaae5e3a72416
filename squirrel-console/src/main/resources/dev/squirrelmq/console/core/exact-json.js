/** @type {{ rawJSON?: (source: string) => object }} */
const { rawJSON } = /** @type {object} */ (JSON);

/**
 * Parses JSON so that `JSON.stringify` gives each number back as it was written. JavaScript would
 * round a 64-bit id. A browser without `JSON.rawJSON` still does.
 *
 * @param {string} text
 */
export function parseExactly(text) {
  /**
   * @param {string} _name
   * @param {unknown} value
   * @param {{ source?: string }} [context]
   */
  function keep(_name, value, context) {
    const source = typeof value === 'number' ? context?.source : undefined;
    return rawJSON && source && source !== String(value) ? rawJSON(source) : value;
  }
  return JSON.parse(text, keep);
}
