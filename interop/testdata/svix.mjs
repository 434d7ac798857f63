// Drives one version of Svix's npm package. svix_test.go runs it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const [sdk, serverUrl, key] = process.argv.slice(2);
assert.match(serverUrl, /^http:\/\/127\.0\.0\.1:/); // With no address, the SDK would call Svix.
const name = basename(sdk);
const { Svix, Webhook, messageInRaw } = await import(createRequire(`${sdk}/`).resolve(name));
const svix = new Svix(key, { serverUrl });
const { application, authentication, endpoint, eventType, message, messageAttempt } = svix;

// Version 2 renamed these.
const [put, putHeaders, types, rate] =
  name === "svix-1" ? ["update", "updateHeaders", "filterTypes", "rateLimit"] : ["upsert", "setHeaders", "eventTypes", "throttleRate"];

const same = assert.deepEqual;
const ids = (page) => page.data.map((row) => row.id);
const refused = (call, code) => assert.rejects(call, (error) => (same(error.code, code), error.body.detail.length > 0));

async function eventually(what, find) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const found = await find();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

const arrivals = [];
let status = 200;
const receiver = createServer(async (request, response) => {
  const body = await text(request);
  response.writeHead(status).end(`answer ${status}`);
  arrivals.push({ body, headers: request.headers });
});
await once(receiver.listen(0, "127.0.0.1").unref(), "listening");
const url = `http://127.0.0.1:${receiver.address().port}/hook`;

// Returns the nth webhook of a message, once Svix's verifier has passed it by the svix-* headers alone.
async function verified(id, secret, nth = 1) {
  const arrival = await eventually(`webhook ${nth} of ${id}`, () => arrivals.filter((a) => a.headers["svix-id"] === id)[nth - 1]);
  new Webhook(secret).verify(arrival.body, Object.fromEntries(Object.entries(arrival.headers).filter(([header]) => header.startsWith("svix-"))));
  return arrival;
}

await svix.health.get();

// Event types.
const type = `${name}.paid`;
const schemas = { 1: { type: "object", examples: [{ example: true }] } };
await eventType.create({ name: type, description: "first", schemas });
await refused(eventType.create({ name: type, description: "again" }), 409);
await eventType[put](type, { description: "second", schemas });
same((await eventType.get(type)).description, "second");
same((await eventType.patch(type, { description: "third" })).schemas, schemas);
assert.ok((await eventType.list()).data.some((listed) => listed.name === type));

// Applications.
const app = await application.create({ name: "Acme", uid: name });
same((await application.getOrCreate({ name: "Other", uid: name })).id, app.id);
await application[put](name, { name: "Acme Ltd", uid: name });
await application.patch(app.id, { metadata: { plan: "gold" } });
const saved = await application.get(name);
same([saved.name, saved.metadata], ["Acme Ltd", { plan: "gold" }]);
assert.ok(ids(await application.list()).includes(app.id));

// Endpoints.
const ep = await endpoint.create(name, { url, uid: "main" });
await endpoint[put](name, "main", { url, uid: "main", [types]: [type], [rate]: 500 });
await endpoint.patch(name, ep.id, { description: "the main one" });
const edited = await endpoint.get(name, "main");
same([edited[types], edited[rate], edited.description], [[type], 500, "the main one"]);
same(ids(await endpoint.list(name)), [ep.id]);
await endpoint[putHeaders](name, ep.id, { headers: { "x-one": "1" } });
await endpoint.patchHeaders(name, ep.id, { headers: { "x-two": "2" } });
const { headers, sensitive } = await endpoint.getHeaders(name, ep.id);
same([...Object.keys(headers), ...sensitive].map((header) => header.toLowerCase()).sort(), ["x-one", "x-two"]);
const oldSecret = (await endpoint.getSecret(name, ep.id)).key;
await endpoint.rotateSecret(name, ep.id, {});
const secret = (await endpoint.getSecret(name, ep.id)).key;
assert.notEqual(secret, oldSecret);

// Messages.
const payload = { z: "é <b>", a: [1.5, null] };
const paid = { eventType: type, eventId: "order-1", payload, tags: ["vip"], channels: ["eu"] };
const first = await message.create(name, paid, { idempotencyKey: "once", withContent: true });
same([first.eventId, first.payload, first.tags, first.channels], ["order-1", payload, ["vip"], ["eu"]]);
same(await message.create(name, paid, { idempotencyKey: "once", withContent: true }), first);
await refused(message.create(name, paid), 409);
await refused(message.create(name, { ...paid, eventType: "" }), 422);
await refused(message.create("nobody", paid), 404);
const arrival = await verified(first.id, secret);
same([arrival.body, arrival.headers["x-one"], arrival.headers["x-two"]], [JSON.stringify(payload), "1", "2"]);
await verified(first.id, oldSecret);
await assert.rejects(verified(first.id, `whsec_${btoa("another secret, of 24 by")}`), /signature/);
same(await message.get(name, "order-1", { withContent: true }), first);

const raw = await message.create(name, messageInRaw(type, '{ "spaced": 1.0 }\n'));
same((await verified(raw.id, secret)).body, '{ "spaced": 1.0 }\n');
const deliverAt = new Date(Date.now() + 3_600_000);
const later = await message.create(name, { eventType: type, payload: {}, deliverAt });
same(later.deliverAt, deliverAt);

const newest = await message.list(name, { limit: 2, eventTypes: [type, "other"] });
same([ids(newest), newest.done], [[later.id, raw.id], false]);
const oldest = await message.list(name, { limit: 2, iterator: newest.iterator });
same([ids(oldest), oldest.done], [[first.id], true]);
same(ids(await message.list(name, { limit: 1, iterator: oldest.prevIterator })), [raw.id]);
same(ids(await message.list(name, { tag: "vip", channel: "eu", before: deliverAt, after: app.createdAt })), [first.id]);

const newcomer = `${name}-new`;
await message.create(newcomer, { eventType: type, payload: {}, application: { name: "Newcomer", uid: newcomer } });
same((await application.get(newcomer)).name, "Newcomer");

// Attempts, and sending again.
status = 400;
const failed = await message.create(name, { eventType: type, payload: { n: 2 } });
const attempts = (count) =>
  eventually(`attempt ${count}`, async () => {
    const { data } = await messageAttempt.listByMsg(name, failed.id, { withContent: true, endpointId: "main" });
    return data.length >= count && data;
  });
const [failure] = await attempts(1);
same([failure.status, failure.responseStatusCode, failure.response, failure.endpointId, failure.url], [2, 400, "answer 400", ep.id, url]);
const failures = await messageAttempt.listByEndpoint(name, "main", { status: 2, statusCodeClass: 400, withMsg: true });
same(failures.data.map((attempt) => [attempt.id, attempt.msg.id]), [[failure.id, failed.id]]);
same(ids(await messageAttempt.listAttemptedMessages(name, "main", { status: 2 })), [failed.id]);
const [destination] = (await messageAttempt.listAttemptedDestinations(name, later.id)).data;
same([destination.id, destination[types], destination.statusText, destination.nextAttempt], [ep.id, [type], "pending", deliverAt]);
await eventually("two successes", async () => (await endpoint.getStats(name, "main")).success === 2);
same(await endpoint.getStats(name, "main", { since: app.createdAt }), { success: 2, pending: 1, sending: 0, fail: 1, canceled: 0 });

status = 200;
same((await endpoint.recover(name, "main", { since: app.createdAt })).task, "endpoint.recover");
await verified(failed.id, secret, 2);
await attempts(2);
await messageAttempt.resend(name, failed.id, "main");
await verified(failed.id, secret, 3);
same((await attempts(3)).map((attempt) => [attempt.statusText, attempt.triggerType]), [["success", 1], ["success", 1], ["fail", 0]]);
const example = await endpoint.sendExample(name, "main", { eventType: type });
same(JSON.parse((await verified(example.id, secret)).body), { example: true });

// Erasing.
await messageAttempt.expungeContent(name, failed.id, failure.id);
same((await messageAttempt.get(name, failed.id, failure.id)).response, "EXPUNGED");
await message.expungeContent(name, first.id);
same((await message.get(name, first.id, { withContent: true })).payload, { expired: true });

// The portal, and what only Svix's hosted service has.
const access = await authentication.appPortalAccess(name, {});
await new Svix(access.token, { serverUrl }).authentication.logout();
await refused(endpoint.replayMissing(name, "main", { since: app.createdAt }), 404);
await refused(svix.integration.list(name), 404);

await endpoint.delete(name, "main");
await refused(endpoint.get(name, "main"), 404);
await eventType.delete(type);
await application.delete(name);
await refused(application.get(app.id), 404);
receiver.closeAllConnections();
