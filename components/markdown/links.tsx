// Every address that a model writes passes through here, and here alone it is decided where one may lead.
import { ImageIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { nameIn } from "@/lib/client/markdown/file-names.ts";
import { ImageOfFile, LinkToFile } from "./file-links.tsx";

/** An address that leads nowhere known leaves just the link's words. */
export function TextLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (/^\/settings(\/\w+)?$/.test(href)) {
    return (
      <Link href={href} prefetch={false} className="link">
        {children}
      </Link>
    );
  }
  if (!/^(https?:\/\/|mailto:|\/api\/files\/[\w-]+$)/i.test(href)) {
    const name = nameIn(href);
    return name ? <LinkToFile name={name}>{children}</LinkToFile> : children;
  }
  return (
    <a href={href} title={href} dir="auto" target="_blank" rel="noreferrer noopener" className="link">
      {children}
    </a>
  );
}

/** An image from elsewhere is only a link: loading it would tell its server whatever the model put in the address. */
export function TextImage({ href, alt, inLink }: { href: string; alt: string; inLink: boolean }): ReactNode {
  const label = (
    <>
      <ImageIcon className="me-1 inline align-[-0.15em]" />
      {alt || "Image"}
    </>
  );
  const link = inLink ? label : <TextLink href={href}>{label}</TextLink>;
  const name = nameIn(href);
  return name ? <ImageOfFile name={name} alt={alt} inLink={inLink} fallback={link} /> : link;
}
