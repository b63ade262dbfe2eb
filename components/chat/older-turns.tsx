import { type ReactNode, type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button.tsx";
import { report, type Session } from "@/lib/client/chat/session.ts";
import { fetchOlder } from "@/lib/client/chat/transcript.ts";

type Props = { session: Session; scroller: RefObject<HTMLElement | null>; watch: boolean };

/** Loads the page before, when pressed or, with `watch`, when the reader comes near. What they are reading stays put. */
export function OlderTurns({ session, scroller, watch }: Props): ReactNode {
  const ref = useRef<HTMLButtonElement>(null);
  const [busy, setBusy] = useState(false);

  async function load(): Promise<void> {
    if (busy) return;
    setBusy(true);
    try {
      const showOlder = await fetchOlder(session);
      const anchor = scroller.current?.querySelector("[data-run]");
      const top = () => anchor?.getBoundingClientRect().top ?? 0;
      const before = top();
      flushSync(showOlder);
      // Browsers keep the place by themselves, except Safari, and except at the very top.
      scroller.current?.scrollBy(0, top() - before);
    } catch (error) {
      report(session, error);
    }
    setBusy(false);
  }

  const onNear = useEffectEvent(load);
  useEffect(() => {
    if (!watch || !ref.current) return;
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && onNear(), {
      root: scroller.current,
      rootMargin: "400px",
    });
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [watch, scroller]);

  return (
    <Button
      ref={ref}
      variant="ghost"
      size="sm"
      busy={busy}
      onClick={load}
      className="mx-auto mb-4 [overflow-anchor:none]"
    >
      Show earlier messages
    </Button>
  );
}
