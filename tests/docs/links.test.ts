import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";

const manual = readdirSync(join(packageRoot, "docs")).filter((name) => name.endsWith(".md"));
const read = (path: string) => readFileSync(join(packageRoot, path), "utf8");
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

function leadsSomewhere(page: string, link: string) {
  const [file, anchor] = link.split("#");
  const target = file ? join(dirname(page), file) : page;
  if (!existsSync(join(packageRoot, target))) return false;
  return (
    !anchor ||
    read(target)
      .match(/(?<=^#+ ).*/gm)
      ?.map(anchorOf)
      .includes(anchor)
  );
}

test.for(["README.md", "CONTRIBUTING.md", "examples/next-app/README.md", ...manual.map((name) => `docs/${name}`)])(
  "what %s points to exists",
  (page) => {
    const links = read(page).match(/(?<=\]\(|src(set)?=")(?!https?:)[^)"]+/g) ?? [];
    const paths = read(page).match(/(?<=`)(lib|tests|app|components|scripts|bench|chaos)\/[\w./-]+(?=`)/g) ?? [];
    expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
    expect(paths.filter((path) => !existsSync(join(packageRoot, path)))).toEqual([]);
  },
);

test("the README lists every page", () => {
  expect(manual.filter((name) => !read("README.md").includes(`(docs/${name})`))).toEqual([]);
});

test.for(["CONTRIBUTING.md", "docs/architecture.md"])("%s names every capability", (page) => {
  const capabilities = readdirSync(join(packageRoot, "lib"))
    .map((name) => `lib/${name}`)
    .filter((folder) => existsSync(join(packageRoot, folder, "capability.ts")));
  expect(capabilities).toContain("lib/chats");
  expect(capabilities.filter((folder) => !read(page).includes(folder))).toEqual([]);
});
