import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Disclosure } from "@/components/settings/parts.tsx";
import { buttonClass, IconButton } from "@/components/ui/button.tsx";
import { SelectField } from "@/components/ui/fields.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { formatCount, plural } from "@/lib/client/format.ts";
import { daysOf, formatDay, formatMonth, shiftMonth } from "@/lib/client/spending/months.ts";
import { describeCost, groupBy, tokensIn } from "@/lib/client/spending/sums.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { Sums, UsageReport, UsageRow } from "@/lib/protocol/spending.ts";
import { DayChart } from "./day-chart.tsx";
import { SumsTable } from "./sums-table.tsx";

function Total({ total }: { total: Sums }): ReactNode {
  const { requests, unpricedRequests, estimatedRequests } = total;
  return (
    <div className="text-[0.8125rem] text-muted">
      <p className="font-serif text-2xl text-ink first-letter:uppercase">
        {unpricedRequests === requests ? "Cost unknown" : describeCost(total)}
      </p>
      <p>
        {plural(requests, "request")} to models, {formatCount(tokensIn(total))} tokens.
        {unpricedRequests > 0 && ` No price was known for ${plural(unpricedRequests, "request")}.`}
        {estimatedRequests > 0 &&
          ` Tokens are estimated for ${plural(estimatedRequests, "request")} that the provider did not count, as after a Stop.`}
      </p>
    </div>
  );
}

function personIn({ name, email }: UsageRow): ReactNode {
  return (
    <>
      <bdi>{name ?? "No account"}</bdi>
      <span title={email} className="block w-0 min-w-full truncate text-muted text-xs">
        {email}
      </span>
    </>
  );
}

function Figures({ month, report, everyone }: { month: string; report: UsageReport; everyone: boolean }): ReactNode {
  const { total, rows } = report;
  if (rows.length === 0) return <EmptyState title={`No model was asked in ${formatMonth(month)}`} />;
  const days = groupBy(rows, ({ day }) => day).sort((a, b) => a.key.localeCompare(b.key));
  return (
    <Card>
      <div className="flex flex-col gap-4">
        <Total total={total} />
        <DayChart month={month} days={days} />
        <Disclosure summary="Each day">
          <SumsTable by="Day" groups={days} nameOf={({ day }) => formatDay(day)} />
        </Disclosure>
      </div>
      <div>
        <SumsTable by="Model" groups={groupBy(rows, ({ model }) => model)} nameOf={({ model }) => model} />
      </div>
      {everyone && (
        <div>
          <SumsTable by="Person" groups={groupBy(rows, ({ userId = "" }) => userId)} nameOf={personIn} />
        </div>
      )}
    </Card>
  );
}

/** `thisMonth` is the server's, whose clock dates the requests. */
export function MonthReport({ thisMonth, seesEveryone }: { thisMonth: string; seesEveryone: boolean }): ReactNode {
  const [month, setMonth] = useState(thisMonth);
  const [everyone, setEveryone] = useState(seesEveryone);
  const path = `/api/usage?from=${month}-01&to=${daysOf(month).at(-1)}${everyone ? "&everyone=1" : ""}`;
  const report = useRemote<UsageReport>(path);
  return (
    <Section
      title="Usage"
      description="Every request counts, also those of stopped answers, titles and deleted chats. Days are in UTC."
    >
      <div className="flex flex-wrap items-center gap-2">
        <div className="mr-auto -ml-2 flex items-center">
          <IconButton label="Previous month" onClick={() => setMonth(shiftMonth(month, -1))}>
            <ChevronLeft />
          </IconButton>
          <span aria-live="polite" className="min-w-32 text-center font-medium text-sm" suppressHydrationWarning>
            {formatMonth(month)}
          </span>
          <IconButton label="Next month" disabled={month >= thisMonth} onClick={() => setMonth(shiftMonth(month, 1))}>
            <ChevronRight />
          </IconButton>
        </div>
        {seesEveryone && (
          <SelectField
            label="Whose usage"
            hideLabel
            value={everyone ? "everyone" : "own"}
            onChange={({ target }) => setEveryone(target.value === "everyone")}
          >
            <option value="everyone">Everyone</option>
            <option value="own">Only you</option>
          </SelectField>
        )}
        <a href={`${path}&format=csv`} download className={buttonClass()}>
          <Download />
          Download CSV
        </a>
      </div>
      <Loaded remote={report}>{(value) => <Figures month={month} report={value} everyone={everyone} />}</Loaded>
    </Section>
  );
}
