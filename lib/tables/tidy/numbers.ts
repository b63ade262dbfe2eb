// Numbers as people write them: 1.200,50 €, (34.25), 1'000, 12 %.

export type DecimalMark = "." | ",";

/** `digits` is as SQL writes it. `unit` is a currency, "%" or nothing. */
export type Amount = { digits: string; unit: string };

const CURRENCY = `[A-Z]{0,2}\\p{Sc}|kr\\.?|Fr\\.|zł|Kč|Ft|${Intl.supportedValuesOf("currency").join("|")}`;
const AMOUNT = new RegExp(
  `^([-+]?)\\s*(${CURRENCY})?\\s*([-+]?)([.,]?\\d[\\d.,'’\\s]*?)(e[-+]\\d{1,3}|(?<=[.,]\\d+)e\\d{1,3})?\\s*(${CURRENCY}|%)?(-?)$`,
  "u",
);

/** Groups of three, or India's groups of two before the last. */
const grouped = (mark: string, group: string): RegExp =>
  new RegExp(`^(\\d*|[1-9]\\d{0,2}(?:[${group}'’\\s]\\d{3})+|[1-9]\\d?(?:,\\d\\d)+,\\d{3}(?!,))(?:[${mark}](\\d+))?$`);
const BODY = { ".": grouped(".", ","), ",": grouped(",", ".") };
const PLAIN = { ".": /^-?(0|[1-9]\d{0,14})(\.\d+)?$/, ",": /^-?(0|[1-9]\d{0,14})$/ };

function hundredth(whole: string, fraction: string): [string, string] {
  const padded = whole.padStart(3, "0");
  return [padded.slice(0, -2), padded.slice(-2) + fraction];
}

/** `undefined` also for what only looks like a number: an id with leading zeros or over 15 digits, or a phone number. */
export function readAmount(value: string | number, mark: DecimalMark): Amount | undefined {
  if (typeof value === "number" || PLAIN[mark].test(value)) return { digits: String(value), unit: "" };
  if (/^(\d{16,}|\+[\d\s]{8,})$/.test(value) || value.length > 60) return undefined;
  const text = value
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/(?<=\d)E(?=[-+\d])/, "e");
  const inBrackets = /^\((.+)\)$/.exec(text)?.[1];
  const [, first, before, second, body = "", exponent = "", after, last] = AMOUNT.exec(inBrackets ?? text) ?? [];
  const [matched, groups = "", decimals = ""] = BODY[mark].exec(body) ?? [];
  const signs = [first, second, last, inBrackets && "-"].filter(Boolean);
  if (!matched || /^0\d/.test(groups) || signs.length > 1 || (before && after)) return undefined;
  const unit = before ?? after ?? "";
  const ungrouped = groups.replace(/\D/g, "") || "0";
  const [whole, fraction] = unit === "%" ? hundredth(ungrouped, decimals) : [ungrouped, decimals];
  return { digits: `${signs[0] === "-" ? "-" : ""}${whole}${fraction && `.${fraction}`}${exponent}`, unit };
}

/** Exact wherever that is possible, and with room to multiply. */
export function numberType(numbers: (string | null)[]): string {
  let [whole, scale] = [0, 0];
  for (const digits of numbers) {
    if (digits === null) continue;
    if (digits.includes("e")) return "DOUBLE";
    const point = digits.indexOf(".");
    whole = Math.max(whole, point < 0 ? digits.length : point);
    if (point >= 0) scale = Math.max(scale, digits.length - point - 1);
  }
  if (scale > 9 || whole + scale > 38) return "DOUBLE";
  if (scale === 0 && whole <= 18) return "BIGINT";
  return `DECIMAL(${scale <= 2 && whole <= 7 ? 18 : 38},${scale})`;
}
