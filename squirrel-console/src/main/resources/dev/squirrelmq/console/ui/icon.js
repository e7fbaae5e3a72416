import { html } from '../libraries.js';

const CIRCLE = 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0';

const PATHS = {
  alert: 'M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2',
  back: 'M15 6l-6 6 6 6',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  clock: `${CIRCLE}M12 7v5l3.5 2`,
  close: 'M6 6l12 12M18 6 6 18',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  forward: 'M9 6l6 6-6 6',
  globe: `${CIRCLE}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  inbox: 'M3 13h5l1.5 3h5l1.5-3h5M3 13l3-8h12l3 8v6H3z',
  key: 'M3 16a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0M11 12.5 20 3.5M16.5 7l3 3',
  list: 'M9 6h12M9 12h12M9 18h12M4 6h.2M4 12h.2M4 18h.2',
  mail: 'M3 5.5h18v13H3zM3 7l9 6.5L21 7',
  map: 'M3 12h5c4 0 3-6 7-6h6M8 12c4 0 3 6 7 6h6M18 3l3 3-3 3M18 15l3 3-3 3',
  menu: 'M4 7h16M4 12h16M4 17h16',
  moon: 'M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z',
  out: 'M10 4H4v16h6M10 12h11M17 8l4 4-4 4',
  pause: 'M9 5v14M15 5v14',
  play: 'M7 4.5v15L19 12z',
  plug: 'M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3',
  plus: 'M12 5v14M5 12h14',
  pulse: 'M3 12h4l3-7 4 14 3-7h4',
  queue: 'M3 7h18v10H3zM9 7v10M15 7v10',
  redo: 'M20 4v5h-5M19.5 9A8 8 0 1 0 20 13',
  search: 'M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 20 20',
  send: 'M21 3 3 10.5l7.5 3 3 7.5zM21 3 10.5 13.5',
  sun: 'M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5 19 19M5 19l1.5-1.5M17.5 6.5 19 5',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{ name: IconName }} props */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
