import { Archive, ChevronsUpDown, Keyboard, LogOut, Settings2, UserRound } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { MenuButton, type MenuItem } from "@/components/ui/menu.tsx";
import { SIDEBAR_ROW } from "@/components/ui/sidebar-row.ts";
import { THEME_CHOICES, useTheme } from "@/components/ui/theme-picker.tsx";
import { shortcutsOpen } from "@/lib/client/shortcuts.ts";
import { drawerOpen } from "@/lib/client/sidebar.ts";
import { signOut } from "@/lib/client/sign-out.ts";
import { setTheme, THEMES } from "@/lib/client/theme.ts";
import { toastError } from "@/lib/client/toast.ts";

/** Without `name`, accounts are off: there is nobody to name or to sign out. */
export function UserMenu({ name }: { name?: string }): ReactNode {
  const router = useRouter();
  const current = useTheme();
  function open(path: string): void {
    drawerOpen.set(false);
    router.push(path);
  }

  const items: MenuItem[] = [
    { label: "Settings", icon: <Settings2 />, onSelect: () => open("/settings") },
    { label: "Archived chats", icon: <Archive />, onSelect: () => open("/archived") },
    { label: "Keyboard shortcuts", icon: <Keyboard />, onSelect: () => shortcutsOpen.set(true) },
    ...THEMES.map((theme, at) => ({
      label: `${THEME_CHOICES[theme].name} theme`,
      icon: THEME_CHOICES[theme].icon,
      checked: theme === current,
      startsGroup: at === 0,
      onSelect: () => setTheme(theme),
    })),
  ];
  if (name)
    items.push({ label: "Sign out", icon: <LogOut />, startsGroup: true, onSelect: () => signOut().catch(toastError) });

  const words = name ?? "Settings and more";
  return (
    <MenuButton label={words} items={items} className={SIDEBAR_ROW}>
      {name ? <UserRound /> : <Settings2 />}
      <bdi className="mr-auto truncate">{words}</bdi>
      <ChevronsUpDown className="text-muted" />
    </MenuButton>
  );
}
