import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect } from "./fixtures.ts";

/** Axe finds nothing, and nothing runs off the side: light on a desktop, and dark on a small phone. */
export async function expectUsable(page: Page) {
  const usual = page.viewportSize()!;
  for (const [colorScheme, size] of [
    ["dark", { width: 360, height: 740 }],
    ["light", usual],
  ] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize(size);
    await page.waitForFunction(() => document.getAnimations().every((each) => !(each instanceof CSSTransition)));
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`))).toEqual(
      [],
    );
    const tooWide = await page
      .locator("main *, dialog *")
      .evaluateAll((all) => all.filter((each) => each.getBoundingClientRect().right > innerWidth + 1).length);
    expect(tooWide).toBe(0);
  }
}

export async function pickFromMenu(page: Page, row: string, item: string) {
  await page.getByRole("button", { name: `More for ${row}` }).click();
  await page.getByRole("menuitem", { name: item }).click();
}
