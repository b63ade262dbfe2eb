// The chat page as the specs use it: by roles and names alone.
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect } from "./fixtures.ts";

export function chatPage(page: Page) {
  const box = page.getByRole("textbox", { name: "Message", exact: true });
  const button = (name: string) => page.getByRole("button", { name, exact: true });

  async function type(text: string) {
    await box.fill(text);
    await expect(button("Send")).toBeEnabled();
  }
  return {
    box,
    button,
    type,
    log: page.getByRole("log"),
    async send(text: string) {
      await type(text);
      await button("Send").click();
    },
    async chooseFromMenu(name: string) {
      await button("Chat menu").click();
      await page.getByRole("menuitem", { name }).click();
    },
    /** No run is running or blocked. */
    idle: () => expect(button("Stop")).toHaveCount(0),
  };
}

/** Opens the chat that has the script's tag for its id, and sends a first message that belongs to the script. */
export async function beginChat(page: Page, { tag }: { tag: string }) {
  await page.goto(`/chat/${tag}`);
  const chat = chatPage(page);
  await chat.send(`Begin ${tag}`);
  return chat;
}

/** `name` is the person's, if accounts are on. */
export async function chooseFromUserMenu(page: Page, item: string, name = "Settings and more") {
  await page.getByRole("navigation", { name: "Sidebar" }).getByRole("button", { name, exact: true }).click();
  await page.getByRole("menu").getByText(item, { exact: true }).click();
}

export async function expectAccessible(page: Page) {
  // Colours in transition would be judged halfway.
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => [colorScheme, id, nodes.map(({ html }) => html)])).toEqual([]);
  }
}
