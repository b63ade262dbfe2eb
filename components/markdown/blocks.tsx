// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows at its end, so a token's place is its identity.
import type { MarkedToken, Token, Tokens } from "marked";
import { memo, type ReactNode } from "react";
import { CodeBlock } from "./code-block.tsx";
import { inline } from "./inline.tsx";

export const blocks = (tokens: Token[]): ReactNode =>
  tokens.filter(({ type }) => type !== "space").map((token, at) => <Block key={at} token={token as MarkedToken} />);

/** The page has the first level. */
const HEADINGS = ["h2", "h3", "h4", "h5", "h6", "h6"] as const;

const Block = memo(function Block({ token }: { token: MarkedToken }) {
  switch (token.type) {
    case "paragraph":
      return <p dir="auto">{inline(token.tokens)}</p>;
    case "heading": {
      const Heading = HEADINGS[token.depth - 1] ?? "h6";
      return <Heading dir="auto">{inline(token.tokens)}</Heading>;
    }
    case "code":
      return <CodeBlock code={token.text} info={token.lang} />;
    case "blockquote":
      return <blockquote dir="auto">{blocks(token.tokens)}</blockquote>;
    case "list":
      return <List list={token} />;
    case "table":
      return <Table table={token} />;
    case "hr":
      return <hr />;
    case "def":
      return null;
    default:
      return inline([token]);
  }
});

function List({ list }: { list: Tokens.List }) {
  const items = list.items.map((item, at) => <Item key={at} item={item} />);
  return list.ordered ? <ol start={list.start === "" ? undefined : list.start}>{items}</ol> : <ul>{items}</ul>;
}

const Item = memo(function Item({ item }: { item: Tokens.ListItem }) {
  return <li className={item.task ? "task" : undefined}>{blocks(item.tokens)}</li>;
});

function Table({ table }: { table: Tokens.Table }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, also by keyboard.
    <div className="table-frame" tabIndex={0}>
      <table>
        <thead>
          <Row cells={table.header} />
        </thead>
        <tbody>
          {table.rows.map((cells, at) => (
            <Row key={at} cells={cells} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

const Row = memo(function Row({ cells }: { cells: Tokens.TableCell[] }) {
  return (
    <tr>
      {cells.map(({ header, align, tokens }, at) => {
        const Cell = header ? "th" : "td";
        return (
          <Cell key={at} style={align ? { textAlign: align } : undefined}>
            {inline(tokens)}
          </Cell>
        );
      })}
    </tr>
  );
});
