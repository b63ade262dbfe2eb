import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { Refusal } from "../protocol/errors.ts";
import type { Documents } from "../protocol/providers.ts";

export type Secret = {
  /** For Better Auth, which signs cookies with it. */
  cookieKey: string;
  seal(text: string): string;
  /** Throws a `Refusal` if the text was sealed under another secret, or altered. */
  unseal(sealed: string): string;
  /** The same text under the given secret, if it is still under the generated one. */
  reseal(sealed: string): string | undefined;
};

const DOCUMENT = "secret";
const CIPHER = "aes-256-gcm";
const FORMAT = "v1";
const TAG = { authTagLength: 16 };

const derive = (secret: string, purpose: string): Buffer =>
  Buffer.from(hkdfSync("sha256", secret, "saywhen", purpose, 32));

function decrypt(key: Buffer, sealed: string): string | undefined {
  const [format, ...parts] = sealed.split(".");
  const [nonce, data, tag] = parts.map((part) => Buffer.from(part, "base64url"));
  if (format !== FORMAT || !nonce || !data || !tag) return undefined;
  try {
    const decipher = createDecipheriv(CIPHER, key, nonce, TAG).setAuthTag(tag);
    return Buffer.concat([decipher.update(data), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}

export async function openSecret(given: string | undefined, documents: Documents): Promise<Secret> {
  const generated = async (): Promise<string> =>
    (await documents.setIfAbsent(DOCUMENT, { value: randomBytes(32).toString("base64url") })).value;
  const secret = given ?? (await generated());
  const key = derive(secret, "sealing");
  // Whoever sets AUTH_SECRET for the first time keeps what the generated one has sealed.
  const earlier = given === undefined ? undefined : await documents.get<{ value: string }>(DOCUMENT);
  const earlierKey = earlier && derive(earlier.value, "sealing");

  function seal(text: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, key, nonce, TAG);
    const data = Buffer.concat([cipher.update(text), cipher.final()]);
    return [FORMAT, ...[nonce, data, cipher.getAuthTag()].map((part) => part.toString("base64url"))].join(".");
  }

  return {
    cookieKey: derive(secret, "cookies").toString("base64url"),
    seal,
    reseal(sealed) {
      const text = earlierKey && decrypt(earlierKey, sealed);
      return text === undefined ? undefined : seal(text);
    },
    unseal(sealed) {
      const text = decrypt(key, sealed) ?? (earlierKey && decrypt(earlierKey, sealed));
      if (text !== undefined) return text;
      throw new Refusal(
        "conflict",
        "A stored key cannot be read, because AUTH_SECRET has changed. Put the old secret back, or enter the key again in Settings.",
      );
    },
  };
}
