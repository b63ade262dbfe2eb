// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows at its end, so a node's place is its identity.
import { memo, type ReactNode } from "react";
import { directionOf } from "@/lib/client/markdown/direction.ts";
import type { Node } from "@/lib/client/markdown/tree.ts";
import { FencedBlock } from "./fenced-block.tsx";
import { Footnote } from "./footnote.tsx";
import { Formula } from "./formula.tsx";
import { inline } from "./inline.tsx";
import { Table } from "./table.tsx";

export const blocks = (nodes: Node[]): ReactNode => nodes.map((node, at) => <Block key={at} node={node} />);

/** The page has the first level. */
const HEADINGS = ["h2", "h3", "h4", "h5", "h6", "h6"] as const;

const Block = memo(function Block({ node }: { node: Node }): ReactNode {
  switch (node.type) {
    case "paragraph": {
      const Paragraph = node.tight ? "span" : "p";
      return <Paragraph dir={directionOf(node)}>{inline(node.children)}</Paragraph>;
    }
    case "heading": {
      const Heading = HEADINGS[(node.depth ?? 1) - 1] ?? "h6";
      return <Heading dir={directionOf(node)}>{inline(node.children)}</Heading>;
    }
    case "fence":
    case "code_block":
      return <FencedBlock node={node} />;
    case "math":
      return <Formula tex={node.tex ?? ""} source={node.text} display />;
    case "blockquote":
      return <blockquote dir={directionOf(node)}>{blocks(node.children)}</blockquote>;
    case "bullet_list":
    case "ordered_list":
      return <List list={node} />;
    case "table":
      return <Table table={node} />;
    case "footnote_reference":
      return <Footnote note={node}>{blocks(node.children)}</Footnote>;
    case "hr":
      return <hr />;
    default:
      return <p className="verbatim">{node.text}</p>;
  }
});

function List({ list }: { list: Node }): ReactNode {
  const { start, children } = list;
  const items = children.map((item, at) => <Item key={at} item={item} />);
  if (start === undefined) return <ul dir={directionOf(list)}>{items}</ul>;
  // An answer such as "42." is no list.
  if (children.length === 1 && children[0]?.children.length === 0) return <p>{start}.</p>;
  const digits = String(start + items.length - 1).length;
  const style = digits > 2 ? { paddingInlineStart: `${digits + 1.5}ch` } : undefined;
  return (
    <ol dir={directionOf(list)} start={start} style={style}>
      {items}
    </ol>
  );
}

const Item = memo(function Item({ item: { checked, children } }: { item: Node }): ReactNode {
  if (checked === undefined) return <li>{blocks(children)}</li>;
  return (
    <li className="task">
      <input type="checkbox" disabled checked={checked} aria-label={checked ? "Done" : "To do"} />
      {blocks(children)}
    </li>
  );
});
