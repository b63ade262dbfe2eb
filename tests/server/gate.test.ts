import type { IncomingMessage } from "node:http";
import { expect, test } from "vitest";
import { refuseOtherOrigins } from "../../lib/http/origin.ts";
import { CLIENT_ADDRESS_HEADER } from "../../lib/protocol/headers.ts";
import { noteClient, refuseOtherHosts } from "../../lib/server/gate.ts";
import { describeError } from "../../lib/server/log.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";

const settings = readSettings({ SAYWHEN_ALLOWED_HOSTS: "chat.example.com" });
const requestWith = (headers: object) => ({ headers, socket: { remoteAddress: "192.0.2.1" } }) as IncomingMessage;

function passGates(headers: object) {
  refuseOtherHosts(requestWith(headers), settings);
  refuseOtherOrigins({ url: "http://unused.test/", headers: new Headers({ ...headers }) }, settings.listedHosts);
}

test.each([
  { host: "localhost:3000" },
  { host: "LOCALHOST.:3000" },
  { host: "[::1]:3000", origin: "http://[::1]:3000" },
  { host: "chat.example.com:443", origin: "https://chat.example.com" },
  { host: "chat.example.com", origin: "https://chat.example.com:8443", "sec-fetch-site": "same-origin" },
  { host: "127.0.0.1:3000", origin: "https://chat.example.com" },
])("lets in %o", (headers) => {
  expect(() => passGates(headers)).not.toThrow();
});

test.each([
  {},
  { host: "other.test" },
  { host: "localhost.other.test" },
  { host: "other.test@localhost" },
  { host: "other.test", "x-forwarded-host": "localhost" },
  { host: "localhost:3000", origin: "null" },
  { host: "localhost:3000", origin: "" },
  { host: "localhost:3000", origin: "http://other.test" },
  { host: "localhost:3000", origin: "http://localhost:8080" },
  { host: "localhost", origin: "http://localhost:8080" },
  { host: "chat.example.com:3000", origin: "http://chat.example.com:8080" },
  { host: "chat.example.com", origin: "https://chat.example.com:8443", "sec-fetch-site": "same-site" },
])("refuses %o", (headers) => {
  expect(() => passGates(headers)).toThrow(expect.objectContaining({ code: "forbidden" }));
});

test.each([
  [0, "192.0.2.1"],
  [1, "192.0.2.4"],
  [2, "192.0.2.3"],
])("behind %i proxies the client is %s, whatever it claims", (proxies, address) => {
  const request = requestWith({ "x-forwarded-for": "192.0.2.2, 192.0.2.3, 192.0.2.4", [CLIENT_ADDRESS_HEADER]: "me" });
  noteClient(request, { ...settings, proxies });
  expect(request.headers[CLIENT_ADDRESS_HEADER]).toBe(address);
});

test("a logged error has its cause, without a query's values or a secret", () => {
  const cause = Object.assign(new Error("refused sk-secret"), { code: "28P01", parameters: ["my diary"] });
  const described = describeError(new Error("Failed query, params: my diary", { cause }), ["sk-secret"]);
  expect(described).toMatchObject({ code: "28P01", message: "refused [secret]" });
  expect(JSON.stringify(described)).not.toMatch(/diary|sk-secret/);
});
