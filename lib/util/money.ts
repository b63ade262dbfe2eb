// Floats do not add up exactly, so money is added in whole billionths of a dollar.

/** Exact up to nine million dollars, which is also the most that it gives. */
export const nanosOf = (usd: number): number => Math.min(Math.round(usd * 1e9), Number.MAX_SAFE_INTEGER);

export const usdOf = (nanos: number): number => nanos / 1e9;

export const addUsd = (amounts: number[]): number => usdOf(amounts.reduce((sum, usd) => sum + nanosOf(usd), 0));

/** For a sentence: at least cents, and more digits only where the amount has them. */
export const inDollars = (usd: number): string =>
  usd.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits: 6 });
