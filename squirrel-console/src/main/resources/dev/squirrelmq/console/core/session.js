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

export function signOut() {
  sessionStorage.removeItem(STORED);
  localStorage.removeItem(STORED);
  token.set(null);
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
