import { call, say } from "../tests/support/model-server.ts";
import { beginChat, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("a query's card shows its rows and its file, with the SQL one click away", async ({ page, model }) => {
  const content = "Till 2026;\n\nDay;Amount\n02.03.2026;1.200,50\n31.03.2026;34,20\n03.04.2026;7,00\n";
  const query = `select monthname(Day) as month, sum(Amount) as total\nfrom "till.csv" group by 1 order by 2 desc`;
  const script = model.script(
    call(["write_file", { name: "till.csv", content }]),
    say("Saved."),
    call(["run_sql", { query, save_as: "totals.xlsx" }]),
    say("March was best."),
  );
  const { log } = await beginChat(page, script);
  await expect(log).toContainText("Saved.");
  await page.getByRole("textbox", { name: "Message" }).fill("Totals?");
  await page.keyboard.press("Enter");
  const card = log.getByRole("region", { name: /^Ran a query, 2 rows/ });
  await expect(card.getByRole("cell")).toHaveText(["March", "1234.70", "April", "7.00"]);
  await expect(card).toContainText("Left out above the header: row 1");
  await expect(card.getByText("totals.xlsx").first()).toBeVisible();
  await expectAccessible(page);
  await card.getByText("Ran a query, 2 rows").click();
  await expect(card).toContainText("group by 1 order by 2 desc");
});
