import { useLayoutEffect, useState } from '../libraries.js';

/**
 * A value that lives outside any component. A component that calls `use` is drawn again when it changes.
 *
 * @template T
 * @param {T} value
 */
export function cell(value) {
  /** @type {Set<(changed: {}) => void>} */
  const watchers = new Set();
  return {
    get: () => value,
    /** @param {T} next */
    set(next) {
      value = next;
      watchers.forEach((redraw) => redraw({}));
    },
    use() {
      const [, redraw] = useState({});
      useLayoutEffect(() => {
        watchers.add(redraw);
        return () => watchers.delete(redraw);
      }, []);
      return value;
    },
  };
}
