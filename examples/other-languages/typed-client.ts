// Publishes, pulls and acknowledges with types that are generated from the node's OpenAPI description.
// SQUIRREL_URL=http://127.0.0.1:7420 SQUIRREL_TOKEN=... npm run typed-client
import createClient from 'openapi-fetch';
import type { paths } from './target/squirrel.js';

const squirrel = createClient<paths>({
  baseUrl: process.env.SQUIRREL_URL,
  headers: { Authorization: `Bearer ${process.env.SQUIRREL_TOKEN}` },
});

function ok<T>(reply: { data?: T; error?: { detail: string } }): T {
  if (reply.data === undefined) throw new Error(reply.error?.detail);
  return reply.data;
}

const params = { path: { name: 'typed' } };

ok(await squirrel.PUT('/v1/subscriptions/{name}', { params, body: { topics: ['typed.#'], target: { type: 'pull' } } }));
ok(await squirrel.POST('/v1/messages', { body: { topic: 'typed.hello', data: { order: 1 } } }));

const { deliveries } = ok(await squirrel.POST('/v1/subscriptions/{name}/pull', { params, body: { wait: '10s' } }));
for (const { receipt, message } of deliveries) {
  console.log(message.topic, message.body);
  ok(await squirrel.POST('/v1/subscriptions/{name}/ack', { params, body: { receipts: [receipt] } }));
}
