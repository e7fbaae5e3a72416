/** The libraries that index.html loads. */
interface Window {
  preact: typeof import('preact');
  preactHooks: typeof import('preact/hooks');
  htm: typeof import('htm').default;
  uPlot: typeof import('uplot');
}

type Html = import('preact').ComponentChildren;

/** What a colour means. The style sheets have a class for each. */
type Tone = 'good' | 'warn' | 'bad' | 'info' | 'quiet';

/** The parameters of an address; those without a value are left out. */
type Query = Record<string, string | number | boolean | null | undefined>;

/** A form's fields by name, as they were typed. An unticked box is missing. */
type Values = Record<string, string | undefined>;
