// The kinds of value that a setting can have.
import { isIP } from "node:net";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { Email, Password } from "../protocol/accounts.ts";

export type Kind<Value> = {
  /** Completes "expected …". */
  expected: string;
  /** `undefined`: the text is not of this kind. */
  parse(text: string): Value | undefined;
  /** An error must not repeat its text. */
  secret?: boolean;
};

export const text: Kind<string> = { expected: "any text", parse: (value) => value };

export function wholeNumber(least: number, most: number): Kind<number> {
  return {
    expected: `a whole number from ${least} to ${most}`,
    parse: (value) => (/^\d+$/.test(value) && +value >= least && +value <= most ? +value : undefined),
  };
}

export const seconds: Kind<number> = {
  expected: "a number of seconds from 0.1 to 86400",
  parse: (value) => (/^[\d.]+$/.test(value) && +value >= 0.1 && +value <= 86_400 ? +value : undefined),
};

export function oneOf<const Word extends string>(...words: Word[]): Kind<Word> {
  return {
    expected: `one of ${words.join(", ")}`,
    parse: (value) => words.find((word) => word === value.toLowerCase()),
  };
}

export const onOrOff: Kind<boolean> = {
  expected: "on or off",
  parse(value) {
    if (/^(on|true|yes|1)$/i.test(value)) return true;
    return /^(off|false|no|0)$/i.test(value) ? false : undefined;
  },
};

export const limitOrOff: Kind<number | "off"> = {
  expected: "a whole number above 0, or off",
  parse: (value) => (value.toLowerCase() === "off" ? "off" : wholeNumber(1, Number.MAX_SAFE_INTEGER).parse(value)),
};

export const size: Kind<number> = {
  expected: "a size such as 500KB, 25MB or 2GB, or a number of bytes",
  parse(value) {
    const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(?:([kmg])i?)?b?$/.exec(value.toLowerCase()) ?? [];
    return Math.round(Number(amount) * 1024 ** (unit ? "kmg".indexOf(unit) + 1 : 0)) || undefined;
  },
};

export const path: Kind<string> = {
  expected: "a path",
  // A shell expands `~`, but a .env file does not.
  parse: (value) => resolve(value.replace(/^~(?=$|[\\/])/, homedir)),
};

/** Reads an address with or without its scheme. */
export function urlOf(value: string): URL | undefined {
  const whole = value.includes("://") ? value : `http://${isIP(value) === 6 ? `[${value}]` : value}`;
  return URL.canParse(whole) ? new URL(whole) : undefined;
}

export const webAddress: Kind<string> = {
  expected: "an http or https address, such as http://localhost:11434/v1",
  parse: (value) => (/^https?:$/.test(urlOf(value)?.protocol ?? "") ? value : undefined),
  secret: true,
};

/** The app is served at the root, so an address with a path is a mistake. */
export const origin: Kind<string> = {
  expected: "an http or https address without a path, such as https://chat.example.com",
  parse(value) {
    const url = URL.parse(value);
    return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` ? url.origin : undefined;
  },
};

export const postgresAddress: Kind<string> = {
  expected: "an address such as postgres://user:password@host:5432/database",
  parse: (value) => (/^postgres(ql)?:\/\//i.test(value) ? value : undefined),
  secret: true,
};

export const schemaName: Kind<string> = {
  expected: "a name of up to 63 letters, digits, hyphens and underscores that does not begin with pg_",
  parse: (value) => (/^(?!pg_)[\w-]{1,63}$/.test(value) ? value : undefined),
};

export const listenAddress: Kind<string> = {
  expected: "an IP address or a host name without a port, such as 127.0.0.1 or 0.0.0.0",
  parse(value) {
    const bare = value.toLowerCase().replace(/^\[(.*)\]$/, "$1");
    return isIP(bare) || /^[\w.-]+$/.test(bare) ? bare : undefined;
  },
};

export const list: Kind<string[]> = {
  expected: "a list with commas between its entries",
  parse: (value) => value.toLowerCase().match(/[^\s,]+/g) ?? [],
};

/** People paste whole addresses, so a scheme, port or path is dropped. */
export const hostNames: Kind<string[]> = {
  expected: "host names without wildcards, with commas between them, such as chat.example.com,192.168.1.20",
  parse(value) {
    const names = (list.parse(value) ?? []).map((entry) => urlOf(entry)?.hostname ?? "");
    return names.every((name) => name && !name.includes("*")) ? names : undefined;
  },
};

/** It goes into a header, where anything else would be refused with an error that repeats it. */
export const apiKey: Kind<string> = {
  expected: "a key of plain ASCII characters, on one line",
  parse: (value) => (/^[ -~]+$/.test(value) ? value : undefined),
  secret: true,
};

export const emailAddress: Kind<string> = {
  expected: "an address such as ada@example.com",
  parse: (value) => Email.safeParse(value).data,
};

export const password: Kind<string> = {
  expected: "8 to 128 characters",
  parse: (value) => Password.safeParse(value).data,
  secret: true,
};

/** Providers show the address of their discovery document more often than the issuer itself. */
export const issuer: Kind<string> = {
  expected: "an http or https address, such as https://id.example.com/realms/team",
  parse(value) {
    const url = URL.parse(value);
    if (!url || !/^https?:$/.test(url.protocol)) return undefined;
    return url.origin + url.pathname.replace(/\/(\.well-known\/openid-configuration)?$/, "");
  },
};

/** Unlike in a `list`, case and inner spaces count. An empty one would lift a limit, so it is refused. */
export const names: Kind<string[]> = {
  expected: "names with commas between them",
  parse: (value) => value.match(/[^\s,]([^,]*[^\s,])?/g) ?? undefined,
};

export const mailDomains: Kind<string[]> = {
  expected: "domains without wildcards, with commas between them, such as example.com,example.org",
  parse(value) {
    const domains = (list.parse(value) ?? []).map((entry) => entry.replace(/^@/, ""));
    return domains.length > 0 && domains.every((domain) => /^[\w.-]+$/.test(domain)) ? domains : undefined;
  },
};
