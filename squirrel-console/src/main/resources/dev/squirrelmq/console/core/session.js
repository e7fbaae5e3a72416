import { createContext, useContext } from '../libraries.js';
import { cell } from './cell.js';

const STORED = 'squirrel.token';

export const token = cell(sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED));

/** Whether the last session ended because the node stopped taking its token. */
export const tokenRefused = cell(false);

/**
 * @param {string} given
 * @param {boolean} remember beyond this tab
 */
export function signIn(given, remember) {
  (remember ? localStorage : sessionStorage).setItem(STORED, given);
  tokenRefused.set(false);
  token.set(given);
}

/** Tells the other tabs of a token that has ended, and of the token that follows it, if any. */
const otherTabs = new BroadcastChannel(STORED);
otherTabs.onmessage = (/** @type {MessageEvent} */ { data }) => replaceToken(data.ended, data.next);

/** A rotation of the session's own token that is under way. */
let renewal = Promise.resolve();

/**
 * @param {string | null} ended
 * @param {string | null} next
 */
function replaceToken(ended, next) {
  for (const storage of [sessionStorage, localStorage].filter((each) => each.getItem(STORED) === ended)) {
    if (next) storage.setItem(STORED, next);
    else storage.removeItem(STORED);
  }
  if (token.get() === ended) token.set(next);
}

/** @param {string | null} next */
function replaceInEveryTab(next) {
  otherTabs.postMessage({ ended: token.get(), next });
  replaceToken(token.get(), next);
}

/** Whether the token is a session's from single sign-on, and not a key's. */
export const isPerson = () => Boolean(token.get()?.startsWith('sqs_'));

export function signOut() {
  if (isPerson()) {
    const headers = { Authorization: `Bearer ${token.get()}` };
    // The browser forgets the token even if the node is away.
    fetch('auth/session', { method: 'DELETE', headers, keepalive: true }).catch(() => {});
  }
  replaceInEveryTab(null);
}

/**
 * Goes on under the token that a rotation gives.
 *
 * @param {Promise<Api.Key>} rotation
 */
export function renewToken(rotation) {
  renewal = rotation.then(
    (key) => replaceInEveryTab(key.token ?? null),
    () => undefined,
  );
}

/**
 * Ends the session if the refused token is still its own. The refusal may overtake the reply to a rotation.
 *
 * @param {string | null} refused
 */
export async function noteRefused(refused) {
  await renewal;
  if (refused !== token.get()) return;
  tokenRefused.set(true);
  replaceToken(refused, null);
}

export const IdentityContext = createContext(/** @type {Api.Identity} */ ({}));

export function useIdentity() {
  const identity = useContext(IdentityContext);
  const brokers = identity.mq.split(',');
  const owner = identity.permissions.role === 'owner';
  const viewer = identity.permissions.role === 'viewer';
  return {
    ...identity,
    owner,
    viewer,
    seesWholeApp: owner || viewer,
    seesBodies: identity.permissions.bodies !== false,
    mayPublish: owner || (!viewer && identity.permissions.publish.length > 0),
    maySubscribe: owner || (!viewer && identity.permissions.subscribe.length > 0),
    // A plug-in's broker serves amqp targets too.
    hasBroker: brokers.some((name) => name !== 'embedded' && name !== 'kafka'),
    hasKafka: brokers.includes('kafka'),
  };
}
