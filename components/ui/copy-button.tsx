"use client";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { copyText } from "@/lib/client/clipboard.ts";
import { toastError } from "@/lib/client/toast.ts";
import { IconButton } from "./button.tsx";

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    if (!(await copyText(text))) return toastError("The browser would not copy. Select the text and copy it by hand.");
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <IconButton size="sm" label={copied ? "Copied" : label} onClick={copy}>
      {copied ? <Check className="text-good" /> : <Copy />}
    </IconButton>
  );
}
