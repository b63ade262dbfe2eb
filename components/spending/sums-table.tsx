import type { ReactNode } from "react";
import { formatCount } from "@/lib/client/format.ts";
import { describeCost, type Group } from "@/lib/client/spending/sums.ts";
import type { UsageRow } from "@/lib/protocol/spending.ts";

type Props = { by: string; groups: Group[]; nameOf(row: UsageRow): ReactNode };

const FIGURE = "py-2 pl-3 text-right tabular-nums";

function Tokens({ count }: { count: number }): ReactNode {
  return (
    <td className={FIGURE} title={count.toLocaleString()}>
      {formatCount(count)}
    </td>
  );
}

export function SumsTable({ by, groups, nameOf }: Props): ReactNode {
  return (
    <table aria-label={`Usage by ${by.toLowerCase()}`} className="w-full text-[0.8125rem] sm:text-sm">
      <thead className="text-muted text-xs">
        <tr className="border-b *:pb-1.5 *:align-bottom *:font-medium">
          <th scope="col" className="text-left">
            {by}
          </th>
          <th scope="col" className="w-20 pl-3 text-right max-sm:hidden">
            Requests
          </th>
          <th scope="col" className="w-14 pl-3 text-right sm:w-24">
            Tokens in
          </th>
          <th scope="col" className="w-14 pl-3 text-right sm:w-24">
            Tokens out
          </th>
          <th scope="col" className="w-20 pl-3 text-right sm:w-32">
            Cost
          </th>
        </tr>
      </thead>
      <tbody className="divide-y">
        {groups.map(({ key, row, sums }) => (
          <tr key={key} className="align-top">
            <th scope="row" className="wrap-anywhere py-2 text-left font-normal">
              {nameOf(row)}
            </th>
            <td className={`${FIGURE} max-sm:hidden`}>{sums.requests.toLocaleString()}</td>
            <Tokens count={sums.inputTokens} />
            <Tokens count={sums.outputTokens} />
            <td className={FIGURE}>{describeCost(sums)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
