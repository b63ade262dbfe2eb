import { expect, test } from "vitest";
import { useServer } from "../client/chat/support.ts";

useServer();

async function tableOf(name, body, query = "") {
  const { id } = await (await fetch(`/api/files?name=${name}`, { method: "POST", body })).json();
  const response = await fetch(`/api/files/${id}/table${query}`);
  return { status: response.status, ...(await response.json()) };
}

test("a file's first rows are as SQL sees them", async () => {
  expect(await tableOf("a.csv", "Day;Sum\n02.03.2026;1.200,50\n03.03.2026;7\n", "?rows=1")).toMatchObject({
    columns: [{ name: "Day", type: "DATE" }, { name: "Sum" }],
    rows: [["2026-03-02", 1200.5]],
    rowCount: 2,
  });
});

test("what is no table is refused with the cause", async () => {
  expect(await tableOf("a.md", "# Hello")).toMatchObject({
    status: 400,
    error: { message: expect.stringContaining("is not a table") },
  });
  expect((await tableOf("a.json", "{ oops")).error.message).toMatch(/^“a.json” cannot be read as a table/);
});
