import { useRouter } from "next/navigation";
import { focusMessageBox } from "@/components/composer/message-box.tsx";
import { projectPath } from "@/lib/client/navigation.ts";
import { drawerOpen } from "@/lib/client/sidebar.ts";

/** Opens a project's page, ready for the first message of a new chat. */
export function useOpenProject(): (id: string) => void {
  const router = useRouter();
  return (id) => {
    drawerOpen.set(false);
    // Once the dialog that asked for it has given the focus back.
    if (location.pathname === projectPath(id)) requestAnimationFrame(focusMessageBox);
    else router.push(projectPath(id));
  };
}
