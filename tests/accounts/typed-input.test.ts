import { expect, test } from "vitest";
import { parseTokenCount } from "../../lib/client/token-count.ts";
import { returnPath } from "../../lib/protocol/return-path.ts";

test("after signing in, people go back to the page that they asked for", () => {
  expect(returnPath("/chat/a?run=b#c")).toBe("/chat/a?run=b#c");
});

test.each([
  "https://other.test/chat",
  "//other.test/chat",
  "/\\other.test/chat",
  "/.//other.test",
  "/\t/other.test/chat",
  "javascript:alert(1)",
  "/sign-in?next=/sign-in",
  "/api/export",
  "http://",
  undefined,
])("but never to %s", (next) => {
  expect(returnPath(next)).toBe("/");
});

test.each([
  ["32768", 32_768],
  [" 32,768 ", 32_768],
  ["32.768", 32_768],
  ["1 048 576", 1_048_576],
  ["128K", 128_000],
  ["1,5 M", 1_500_000],
  ["32.5", undefined],
  ["-1", undefined],
  ["lots", undefined],
])("a context window of %j is %s tokens", (text, tokens) => {
  expect(parseTokenCount(text)).toBe(tokens);
});
