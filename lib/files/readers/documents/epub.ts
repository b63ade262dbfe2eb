import { scriptText } from "../../../util/script-text.ts";
import { unusable } from "../reading.ts";
import { all, attribute, type Package } from "./package.ts";

const isChapter = (path: string): boolean => /\.(x?html?|xml)$/i.test(path);

export function prepareEpub(file: Package, name: string): string[] {
  // Books without DRM list their fonts here too.
  const encrypted = all(file.xml("META-INF/encryption.xml"), "CipherReference");
  if (encrypted.some((part) => isChapter(attribute(part, "URI") ?? "")))
    throw unusable(name, "is locked by DRM, so only its seller's apps can read it. Attach a copy without DRM.");
  for (const path of file.paths.filter(isChapter)) {
    file.editBytes(path, (html) =>
      html.replace(/<su([pb])(?:\s[^<>]*)?>([^<]+)<\/su[pb]>/g, (_, kind, words) =>
        scriptText(kind === "p" ? "^" : "_", words),
      ),
    );
  }
  return [];
}
