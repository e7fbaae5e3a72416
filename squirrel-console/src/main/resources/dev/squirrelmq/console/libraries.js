export const { createContext, render } = window.preact;
export const { useContext, useEffect, useId, useLayoutEffect, useMemo, useRef, useState } = window.preactHooks;
export const { uPlot } = window;

/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => Html} */
export const html = window.htm.bind(window.preact.h);
