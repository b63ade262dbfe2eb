import type { Cost } from "../../protocol/receipt.ts";

const withDecimals = (usd: number, maximumFractionDigits: number): string =>
  usd.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits });

/** To the cent. A small sum keeps two digits that are not zero, so that only what is free reads as $0.00. */
export function formatUsd(usd: number): string {
  const decimals = usd > 0 ? 1 - Math.floor(Math.log10(usd)) : 2;
  return withDecimals(usd, Math.min(20, Math.max(2, decimals)));
}

/** A price or a limit, as it was set. */
export const formatExactUsd = (usd: number): string => withDecimals(usd, 9);

/** `partial`: some of the requests had no price, and are not in the sum. */
export const formatCost = ({ usd, estimated }: Cost, partial = false): string =>
  `${partial ? "at least " : estimated ? "about " : ""}${formatUsd(usd)}`;
