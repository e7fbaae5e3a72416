import { t } from '../text/translate.js';
import { ApiError, refusedWith } from './api.js';
import { nodeUrl } from './curl.js';
import { queryString } from './route.js';
import { signIn, token } from './session.js';

/** What a tab keeps while the browser is at the provider. */
const BEGUN = 'squirrel.signIn';

/**
 * @template T
 * @param {string} path below /auth/
 * @param {RequestInit} [options]
 * @returns {Promise<T>}
 */
async function call(path, options) {
  const reply = await fetch(`auth/${path}`, options).catch(() => {
    throw new ApiError(0, t('error.unreachable'));
  });
  if (reply.ok) return reply.json();
  const problem = await reply.json().catch(() => ({}));
  throw new ApiError(reply.status, problem.detail ?? `HTTP ${reply.status}`);
}

/**
 * Where the provider sends people back to; null if the node has no provider.
 *
 * @param {AbortSignal} signal
 */
export async function consoleUrl(signal) {
  /** @type {{ consoleUrl: string | null }} */
  const offer = await call('provider', { signal });
  return offer.consoleUrl;
}

/** Sends the browser to the provider. */
export async function begin() {
  /** @type {{ url: string, state: string, verifier: string }} */
  const { url, state, verifier } = await call('begin', { method: 'POST' });
  sessionStorage.setItem(BEGUN, JSON.stringify({ state, verifier, place: location.hash }));
  location.assign(url);
}

/** Signs in with the provider's answer, if the address holds one. Resolves to what went wrong, or to nothing. */
export async function finish() {
  const answer = new URLSearchParams(location.search);
  if (!answer.has('state')) return '';
  const begun = JSON.parse(sessionStorage.getItem(BEGUN) ?? '{}');
  sessionStorage.removeItem(BEGUN);
  history.replaceState(null, '', nodeUrl);
  // Otherwise another site could sign this browser in to an account of its choice.
  if (answer.get('state') !== begun.state) return t('signIn.ssoStray');
  if (begun.place) location.replace(nodeUrl + begun.place);

  const refusal = answer.get('error_description') ?? answer.get('error');
  if (refusal) return t('signIn.ssoDenied', { reason: refusal });
  try {
    /** @type {{ token: string }} */
    const session = await call(`session${queryString({ code: answer.get('code') })}`, {
      method: 'POST',
      headers: { 'Code-Verifier': begun.verifier },
    });
    signIn(session.token, true);
    return '';
  } catch (error) {
    return refusedWith(error, 403) ? t('signIn.ssoNoRole') : /** @type {Error} */ (error).message;
  }
}

/**
 * The apps in which the person has a role.
 *
 * @param {AbortSignal} signal
 */
export async function ownApps(signal) {
  /** @type {{ apps: string[] }} */
  const { apps } = await call('session', { headers: { Authorization: `Bearer ${token.get()}` }, signal });
  return apps.map((name) => ({ name }));
}
