// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows at its end, so a token's place is its identity.
import { ImageIcon } from "lucide-react";
import type { MarkedToken, Token } from "marked";
import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import type { MathToken } from "@/lib/client/markdown/lexer.ts";
import { Formula } from "./formula.tsx";

export const inline = (tokens: Token[]): ReactNode =>
  tokens.map((token, at) => <Fragment key={at}>{span(token as MarkedToken | MathToken)}</Fragment>);

const entities = new Map<string, string>();

function decodeEntities(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => {
    if (!entities.has(entity)) {
      entities.set(entity, new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent);
    }
    return entities.get(entity) ?? entity;
  });
}

/** `<br>` is the only way to break a line in a table's cell, and the only tag that is heeded. */
function words(text: string): ReactNode {
  const [first = "", ...lines] = text.split(/<br ?\/?>/i).map(decodeEntities);
  return [first, ...lines.flatMap((line, at) => [<br key={at} />, line])];
}

function link(address: string, children: ReactNode): ReactNode {
  const href = decodeEntities(address);
  if (/^\/settings(\/\w+)?$/.test(href)) {
    return (
      <Link href={href} prefetch={false} className="link">
        {children}
      </Link>
    );
  }
  if (!/^(https?:\/\/|mailto:|\/api\/files\/[\w-]+$)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener" className="link">
      {children}
    </a>
  );
}

function span(token: MarkedToken | MathToken): ReactNode {
  switch (token.type) {
    case "text":
      return token.tokens ? inline(token.tokens) : words(token.text);
    case "escape":
      return token.text;
    case "strong":
      return <strong>{inline(token.tokens)}</strong>;
    case "em":
      return <em>{inline(token.tokens)}</em>;
    case "del":
      return <del>{inline(token.tokens)}</del>;
    case "codespan":
      return <code>{token.text}</code>;
    case "br":
      return <br />;
    case "checkbox":
      return <input type="checkbox" disabled checked={token.checked} aria-label={token.checked ? "Done" : "To do"} />;
    case "link": {
      // A link cannot hold another, which an image would become.
      const label = token.tokens.map((part) => (part.type === "image" ? { ...part, href: "" } : part));
      return link(token.href, inline(label));
    }
    case "image":
      // Loading it would tell its server whatever the model put in the address.
      return link(
        token.href,
        <>
          <ImageIcon className="mr-1 inline align-[-0.15em]" />
          {token.text || "Image"}
        </>,
      );
    case "math":
      return token.pending ? <p className="verbatim">{token.raw}</p> : <Formula {...token} />;
    default:
      return <span className="verbatim">{token.raw}</span>;
  }
}
