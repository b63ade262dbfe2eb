import { useRef, useState } from "react";
import { api } from "@/lib/client/api.ts";
import { me } from "@/lib/client/me.ts";
import { toastError } from "@/lib/client/toast.ts";
import type { Me, PreferencesBody } from "@/lib/protocol/accounts.ts";

export async function savePreferences(body: PreferencesBody): Promise<void> {
  me.set(await api<Me>("/api/me", { method: "PATCH", body }));
}

/** For a control that saves as it changes. It shows the new value at once, and goes back if that was not stored. */
export function usePreference<Name extends keyof PreferencesBody>(
  name: Name,
  initial: PreferencesBody[Name],
): [value: PreferencesBody[Name], change: (next: PreferencesBody[Name]) => void] {
  const [value, setValue] = useState(initial);
  const stored = useRef(initial);
  // One after another, so that the last choice is the one that stays.
  const saving = useRef(Promise.resolve());

  function change(next: PreferencesBody[Name]): void {
    setValue(() => next);
    saving.current = saving.current.then(async () => {
      try {
        await savePreferences({ [name]: next });
        stored.current = next;
      } catch (error) {
        toastError(error);
      }
      setValue(() => stored.current);
    });
  }
  return [value, change];
}
