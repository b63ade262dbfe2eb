import { provideBrowser } from "../scripts/browser.mjs";
import { bringUpToDate } from "../scripts/up-to-date.mjs";

export default async function setUp() {
  await bringUpToDate();
  await provideBrowser();
}
