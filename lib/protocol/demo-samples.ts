// The files that the first screen attaches for the demo model, which knows what is in them.

export type Sample = { name: string; content: string };

const SHOPS = ["Harbour", "Market", "Station", "harbour ", "MARKET"];

/** As a till exports it: a title, semicolons, local numbers and dates, careless names, and some rows twice. */
function sales(): string {
  const rows = ["Pepper sales 2026;;;", "", "Receipt;Date;Shop;Amount"];
  for (let at = 0; at < 360; at++) {
    const month = 1 + Math.floor(at / 30);
    const date = [1 + Math.floor((at % 30) * 0.9), month].map((part) => String(part).padStart(2, "0")).join(".");
    const euros = 40 + ((at * 37) % 53) + month * 4 + (month > 10 ? 45 : 0) - (month === 7 ? 25 : 0);
    const row = `${String(at + 1).padStart(5, "0")};${date}.2026;${SHOPS[at % 5]};${euros},${10 + ((at * 13) % 90)}`;
    rows.push(...(at % 45 === 44 ? [row, row] : [row]));
  }
  return `${rows.join("\n")}\n`;
}

export const SALES: Sample = { name: "pepper-sales.csv", content: sales() };

export const CAFE: Sample[] = [
  {
    name: "menu.md",
    content:
      "# Salt Cellar\n\n| Dish | Price |\n| --- | --- |\n| Tomato soup | 6.50 |\n| Cacio e pepe | 12.00 |\n" +
      "| Strawberries with black pepper | 7.00 |\n\nAt Salt Cellar, we grind until you say when.\n",
  },
  {
    name: "sign.html",
    content:
      '<!doctype html>\n<title>Sign</title>\n<body style="font: 20px Georgia; text-align: center; padding: 3em 1em">\n' +
      "<h1>Salt Cellar</h1>\n<p>Open from noon until the soup runs out</p>\n",
  },
  { name: "letter.md", content: "Dear guests,\n\nThank you for ten years at Salt Cellar.\n\nThe kitchen\n" },
];

export const NOTES: Sample[] = [
  { name: "lease.md", content: "From April to October, the tenant may put up to six tables on the terrace.\n" },
  { name: "permit.md", content: "The terrace must be empty by ten in the evening. Amplified music is not allowed.\n" },
  { name: "meeting.md", content: "Agreed: last orders on the terrace are at half past nine. Mina buys blankets.\n" },
];
