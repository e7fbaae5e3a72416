// Pulls a subscription's messages, prints them, and acknowledges them. It needs no package.
// SQUIRREL_URL=http://127.0.0.1:7420 SQUIRREL_TOKEN=... node consumer.js SUBSCRIPTION
import { setTimeout as sleep } from 'node:timers/promises';

const subscription = `${process.env.SQUIRREL_URL}/v1/subscriptions/${process.argv[2]}`;
const headers = { Authorization: `Bearer ${process.env.SQUIRREL_TOKEN}`, 'Content-Type': 'application/json' };

/**
 * Tries again while the node is away or busy.
 *
 * @param {string} action
 * @param {object} body
 * @returns {Promise<any>}
 */
async function call(action, body) {
  for (;;) {
    try {
      const signal = AbortSignal.timeout(30_000);
      const reply = await fetch(`${subscription}/${action}`, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
        signal,
      });
      if (reply.ok) return await reply.json();
      console.error(await reply.text());
      if (reply.status < 500 && reply.status !== 429) process.exit(1);
    } catch (failure) {
      console.error(String(failure));
    }
    await sleep(1000);
  }
}

/**
 * A message can come twice, so real work remembers the ids that it has handled.
 *
 * @param {{ topic: string, body: string }} message
 */
function handle(message) {
  console.log(message.topic, JSON.stringify(JSON.parse(message.body)));
}

for (;;) {
  const { deliveries } = await call('pull', { max: 10, wait: '20s' });
  for (const { receipt, message } of deliveries) {
    try {
      handle(message);
      await call('ack', { receipts: [receipt] });
    } catch (error) {
      await call('nack', { receipts: [receipt], error: String(error) });
    }
  }
}
