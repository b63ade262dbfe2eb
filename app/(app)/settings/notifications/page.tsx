import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NotificationSettings } from "@/components/push/notification-settings.tsx";

export const metadata: Metadata = { title: "Notification settings" };

export default function NotificationsPage(): ReactNode {
  return <NotificationSettings />;
}
