/** Raised or lowered text, as in 10^6 and H_2O. Ordinals and signs such as ™ read rightly as they are. */
export function scriptText(sign: "^" | "_", content: string): string {
  const text = content.trim();
  if (sign === "^" && /^(st|nd|rd|th|[®™*†‡]*)$/.test(text)) return text;
  return /^([-−+]?\d+|.|\[.*[\])])$/u.test(text) ? sign + text : `${sign}(${text})`;
}
