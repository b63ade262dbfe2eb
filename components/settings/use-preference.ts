import { useRef, useState } from "react";
import { savePreferences } from "@/lib/client/me.ts";
import { toastError } from "@/lib/client/toast.ts";
import type { PreferencesBody } from "@/lib/protocol/accounts.ts";

/** For a control that saves as it changes. It shows the new value at once, and goes back if that was not stored. */
export function usePreference<Name extends keyof PreferencesBody>(
  name: Name,
  stored: PreferencesBody[Name],
): [value: PreferencesBody[Name], change: (next: PreferencesBody[Name]) => void] {
  const [unsaved, setUnsaved] = useState<{ value: PreferencesBody[Name] }>();
  // One after another, so that the last choice is the one that stays.
  const saving = useRef(Promise.resolve());

  function change(value: PreferencesBody[Name]): void {
    const choice = { value };
    setUnsaved(choice);
    saving.current = saving.current.then(async () => {
      await savePreferences({ [name]: value }).catch(toastError);
      setUnsaved((latest) => (latest === choice ? undefined : latest));
    });
  }
  return [unsaved ? unsaved.value : stored, change];
}
