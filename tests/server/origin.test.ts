import { expect, test } from "vitest";
import { publicOrigin } from "../../lib/http/origin.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";

const originOf = (headers, env = {}) =>
  publicOrigin(
    { url: `http://${headers.host}/api/me`, headers: new Headers(headers) },
    readSettings({ SAYWHEN_ALLOWED_HOSTS: "chat.example.com", ...env }),
  );

test.each([
  [{ host: "localhost:3000" }, "http://localhost:3000"],
  [{ host: "chat.example.com:443", "x-forwarded-proto": "https" }, "https://chat.example.com"],
  [{ host: "127.0.0.1:3000", origin: "https://chat.example.com:8443" }, "https://chat.example.com:8443"],
  [
    { host: "127.0.0.1:3000", "x-forwarded-host": "chat.example.com", "x-forwarded-proto": "https" },
    "https://chat.example.com",
  ],
  [
    { host: "localhost:3000", "x-forwarded-host": "other.example", origin: "https://other.example" },
    "http://localhost:3000",
  ],
])("a request with %o has the public origin %s", (headers, origin) => {
  expect(originOf(headers)).toBe(origin);
});

test("SAYWHEN_PUBLIC_URL overrules the request, is an allowed host, and has no path", () => {
  const env = { SAYWHEN_PUBLIC_URL: "https://Team.example.com/" };
  expect(originOf({ host: "localhost:3000" }, env)).toBe("https://team.example.com");
  expect(readSettings(env)).toMatchObject({ listedHosts: ["team.example.com"], auth: { enabled: true } });
  expect(() => readSettings({ SAYWHEN_PUBLIC_URL: "https://example.com/chat" })).toThrow("without a path");
});
