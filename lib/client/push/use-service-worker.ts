import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { drawerOpen } from "../sidebar.ts";

export const SERVICE_WORKER = "/service-worker.js";

/** Registers it, and goes where it says when a notification is tapped. */
export function useServiceWorker(): void {
  const router = useRouter();
  useEffect(() => {
    function go({ data }: MessageEvent<{ path: string }>): void {
      drawerOpen.set(false);
      router.push(data.path);
    }
    // There is none without HTTPS. Settings says why, if it cannot be registered.
    const workers: ServiceWorkerContainer | undefined = navigator.serviceWorker;
    workers?.register(SERVICE_WORKER).catch(() => {});
    workers?.addEventListener("message", go);
    return () => workers?.removeEventListener("message", go);
  }, [router]);
}
