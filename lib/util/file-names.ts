import { cleanText } from "./text.ts";

/** One line, without the marks that would make "txt.exe" read backwards. */
export function cleanName(name: string | undefined): string {
  const line = cleanText((name ?? "").slice(0, 255)).replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ");
  return (
    line
      .replace(/\p{Bidi_Control}/gu, "")
      .normalize()
      .trim() || "file"
  );
}

/** "image.png", or else the first of "image (2).png", "image (3).png"… that is free. */
export function freeName(name: string, taken: Set<string>): string {
  const extension = /(?<=.)\.\w{1,10}$/.exec(name)?.[0] ?? "";
  // Room for the number, so that `cleanName` finds the file under the name that it is listed by.
  const stem = cleanName(name.slice(0, name.length - extension.length).slice(0, 235));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${stem} (${number})${extension}`;
  return free;
}
