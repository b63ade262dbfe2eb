"use client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { Schedule, ScheduleList } from "@/lib/protocol/schedules.ts";
import { ScheduleDialog } from "./schedule-dialog.tsx";
import { ScheduleRow } from "./schedule-row.tsx";

/** Firings begin and end with nobody asking. */
const REFRESH_MS = 3000;

export function Schedules(): ReactNode {
  const remote = useRemote<ScheduleList>("/api/schedules", { refreshInterval: REFRESH_MS });
  // The dialog is held here, so that what was typed outlasts a schedule that another tab deletes.
  const [editing, setEditing] = useState<Schedule | "new">();
  return (
    <Section
      title="Your schedules"
      description="A schedule sends your message in a new chat at the times you choose, also while you are away."
      action={
        <Button variant="primary" onClick={() => setEditing("new")}>
          <Plus />
          New schedule
        </Button>
      }
    >
      <Loaded remote={remote}>
        {({ schedules }) => (
          <Card>
            {schedules.length === 0 && (
              <EmptyState title="No schedules yet">
                For example, ask for the news in your field on weekdays at 7:30.
              </EmptyState>
            )}
            {schedules.map((schedule) => (
              <ScheduleRow
                key={schedule.id}
                schedule={schedule}
                onEdit={() => setEditing(schedule)}
                reload={remote.reload}
              />
            ))}
          </Card>
        )}
      </Loaded>
      {editing && (
        <ScheduleDialog
          schedule={editing === "new" ? undefined : editing}
          reload={remote.reload}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  );
}
