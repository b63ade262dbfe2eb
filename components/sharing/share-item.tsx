import { Link2 } from "lucide-react";
import type { MenuItem } from "@/components/ui/menu.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";

export const ShareDialog = overlayOnDemand(() => import("./share-dialog.tsx"));

export const shareItem = (onSelect: () => void): MenuItem => ({ label: "Share", icon: <Link2 />, onSelect });
