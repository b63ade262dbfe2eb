// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows at its end, so a node's place is its identity.
import { Fragment, type ReactNode } from "react";
import { CitingText } from "@/components/sources/citing-text.tsx";
import type { Node } from "@/lib/client/markdown/tree.ts";
import { FootnoteMark } from "./footnote.tsx";
import { Formula } from "./formula.tsx";
import { TextImage, TextLink } from "./links.tsx";

export const inline = (nodes: Node[], inLink = false): ReactNode =>
  nodes.map((node, at) => <Fragment key={at}>{span(node, inLink)}</Fragment>);

function span({ type, text, children, href = "", label = "", tex = "", display }: Node, inLink: boolean): ReactNode {
  switch (type) {
    case "strong":
    case "em":
    case "s": {
      const Tag = type === "s" ? "del" : type;
      return <Tag>{inline(children, inLink)}</Tag>;
    }
    case "code_inline":
      return <code dir="ltr">{text}</code>;
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "link":
      return <TextLink href={href}>{inline(children, true)}</TextLink>;
    case "image":
      return <TextImage href={href} alt={text} inLink={inLink} />;
    case "footnote_ref":
      return <FootnoteMark label={label} />;
    case "math":
      return <Formula tex={tex} source={text} display={display} />;
    default:
      return !inLink && text.includes("[") ? <CitingText text={text} /> : text;
  }
}
