import type { ReactNode } from "react";
import { formatCount, plural } from "@/lib/client/format.ts";
import { formatUsd } from "@/lib/client/spending/money.ts";
import { daysOf, formatDay } from "@/lib/client/spending/months.ts";
import { describeCost, type Group, tokensIn } from "@/lib/client/spending/sums.ts";
import type { Sums } from "@/lib/protocol/spending.ts";

const COST = { name: "Cost", of: ({ usd }: Sums): number => usd, format: formatUsd };
const TOKENS = { name: "Tokens", of: tokensIn, format: formatCount };
/** In hundredths of the chart's height, so that a day with little still shows. */
const LOWEST_BAR = 1.5;

/** A bar for each day of the month. If nothing had a cost, as with local models, the bars are of tokens. */
export function DayChart({ month, days }: { month: string; days: Group[] }): ReactNode {
  const measure = days.some(({ sums }) => sums.usd > 0) ? COST : TOKENS;
  const highest = Math.max(...days.map(({ sums }) => measure.of(sums)));
  const peak = days.find(({ sums }) => measure.of(sums) === highest);
  const all = daysOf(month);
  const summary = peak ? `Highest: ${measure.format(highest)} on ${formatDay(peak.key)}` : "";
  return (
    <figure>
      <figcaption className="mb-2 flex justify-between gap-3 text-muted text-xs">
        <span className="font-medium">{measure.name} by day</span>
        <span>{summary}</span>
      </figcaption>
      <svg
        role="img"
        aria-label={`Bar chart of ${measure.name.toLowerCase()} by day. Its numbers are under “Each day”.`}
        viewBox={`0 0 ${all.length} 100`}
        preserveAspectRatio="none"
        className="h-32 w-full border-edge border-b"
      >
        {days.map(({ key, sums }) => {
          const height = Math.max(LOWEST_BAR, highest && (measure.of(sums) / highest) * 100);
          return (
            <rect
              key={key}
              x={all.indexOf(key) + 0.15}
              y={100 - height}
              width={0.7}
              height={height}
              className="fill-accent"
            >
              <title>{`${formatDay(key)}: ${describeCost(sums)}, ${plural(tokensIn(sums), "token")}`}</title>
            </rect>
          );
        })}
      </svg>
      <div aria-hidden className="mt-1 flex text-muted text-xs tabular-nums">
        {all.map((day, index) => (
          <span key={day} className="flex w-0 grow justify-center">
            {(index === 0 || index % 5 === 4) && index + 1}
          </span>
        ))}
      </div>
    </figure>
  );
}
