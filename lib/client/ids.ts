const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** 100 random bits. `crypto.randomUUID` does not exist over plain HTTP; `getRandomValues` does. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) => ALPHABET[byte % ALPHABET.length]).join("");
}
