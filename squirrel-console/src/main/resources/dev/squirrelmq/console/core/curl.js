/** The node's address as this browser reaches it. */
export const nodeUrl = new URL('.', location.href).href;

/** @param {string} word */
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * A topic that a pattern matches.
 *
 * @param {string} pattern
 */
export const sampleTopic = (pattern) => pattern.replace(/[*#]/g, 'test');

/**
 * A command for a POSIX shell.
 *
 * @param {string} path below /v1/
 * @param {{ token?: string | null, headers?: Query, body?: string }} options without a token, it reads SQUIRREL_TOKEN
 */
export function curl(path, { token, headers = {}, body }) {
  const given = Object.entries({ ...headers, 'Content-Type': body && 'application/json' }).filter(([, value]) => value);
  return [
    `curl ${quoted(`${nodeUrl}v1/${path}`)}`,
    token ? `-H ${quoted(`Authorization: Bearer ${token}`)}` : '-H "Authorization: Bearer $SQUIRREL_TOKEN"',
    ...given.map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    ...(body ? [`-d ${quoted(body)}`] : []),
  ].join(' \\\n  ');
}

/**
 * A first call that these permissions allow: a publish if they allow one.
 *
 * @param {Api.Permissions} permissions
 * @param {{ token?: string | null, app?: string }} options the app is for the admin token
 */
export function firstCall({ role, publish, tenants }, { token, app }) {
  const pattern = role === 'owner' ? 'hello.world' : publish[0];
  if (!pattern || role === 'viewer') return curl('subscriptions', { token });
  return curl(`topics/${encodeURIComponent(sampleTopic(pattern))}/messages`, {
    token,
    headers: { 'Squirrel-App': app, 'Squirrel-Tenant': encodeURIComponent(tenants?.[0] ?? '') },
    body: '{"hello": "world"}',
  });
}
