// The browser for the tests in e2e/.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";
import { giveUp, scriptOf, succeeds } from "./project.mjs";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const APPLICATIONS = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  ...[process.env.PROGRAMFILES, process.env.LOCALAPPDATA].map((at) => `${at}\\Google\\Chrome\\Application\\chrome.exe`),
];

/** @param {string[]} commands */
const onPath = (commands) =>
  (process.env.PATH ?? "").split(delimiter).flatMap((at) => commands.map((name) => join(at, name)));

export const findBrowser = () =>
  [process.env.CHROME_PATH ?? "", ...onPath(COMMANDS), ...APPLICATIONS, chromium.executablePath()].find(existsSync);

/** Debian's Chromium without a browser's windows and menus, which cost more to open than many a test does. */
export const findLightBrowser = () =>
  [process.env.CHROME_PATH ?? "", ...onPath(["chromium-headless-shell"])].find(existsSync) ?? findBrowser();

const download = () =>
  succeeds(process.execPath, [scriptOf("@playwright/test", "playwright"), "install", "--no-shell", "chromium"]);

const installDebianPackage = async () =>
  (await succeeds("apt-get", ["update"])) &&
  succeeds("apt-get", ["install", "--yes", "chromium", "chromium-headless-shell"], {
    DEBIAN_FRONTEND: "noninteractive",
  });

export async function provideBrowser() {
  // Debian's package comes first where it can, because it also brings the libraries that a browser needs.
  if (!findBrowser() && process.getuid?.() === 0 && existsSync("/etc/debian_version")) await installDebianPackage();
  if (!findBrowser()) await download();
  if (findBrowser()) return;
  giveUp(`The browser tests need Chrome or Chromium, and none could be found or downloaded. Install one:
  Debian:   sudo apt-get install chromium
  Ubuntu:   sudo snap install chromium
  Fedora:   sudo dnf install chromium
  macOS:    brew install --cask google-chrome
  Windows:  winget install Google.Chrome
or set CHROME_PATH to the one that you have.`);
}
