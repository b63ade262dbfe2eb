import { expect, test } from "vitest";
import { closestToSnippet } from "../../lib/client/search/find-matches.ts";
import { spansOfTerms } from "../../lib/util/search-spans.ts";
import { termsOf } from "../../lib/util/search-tokens.ts";

const DRAWN = "Where does the otter sleep?\nAn otter eats fish.\nAt night the otter sleeps in a holt.";

test.each([
  ["Where does the otter sleep?", 0],
  ["…- An *otter* eats fish.…", 1],
  ["…At night the otter sleeps in a [holt](https://example.test).", 2],
])("of several matches, the snippet %s picks its own", (snippet, at) => {
  const spans = spansOfTerms(DRAWN, termsOf("otter")).flat();
  expect(spans).toHaveLength(3);
  expect(closestToSnippet(DRAWN, spans, snippet)).toBe(spans[at]);
});
