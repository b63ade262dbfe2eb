import type { Metadata, Viewport } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Toasts } from "@/components/ui/toasts.tsx";
import { THEME_COOKIE, toTheme } from "@/lib/client/theme.ts";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Saywhen", template: "%s · Saywhen" },
  description: "An AI chat in which Stop means stop, and nothing is lost.",
  referrer: "same-origin",
  manifest: "/manifest.webmanifest",
  icons: { icon: "/icon.svg", apple: "/icons/apple.png" },
  appleWebApp: { title: "Saywhen", statusBarStyle: "default" },
};

export const viewport: Viewport = {
  // A phone's keyboard then shrinks the page, and does not cover the message box and Stop.
  interactiveWidget: "resizes-content",
  themeColor: [
    { media: "(prefers-color-scheme: light)", color: "#fbfaf6" },
    { media: "(prefers-color-scheme: dark)", color: "#191918" },
  ],
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = toTheme((await cookies()).get(THEME_COOKIE)?.value);
  return (
    <html lang="en" data-theme={theme}>
      <body>
        {children}
        <Toasts />
      </body>
    </html>
  );
}
