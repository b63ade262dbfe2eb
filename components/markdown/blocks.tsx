// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows at its end, so a token's place is its identity.
import type { MarkedToken, Token, Tokens } from "marked";
import { memo, type ReactNode } from "react";
import { CodeBlock } from "./code-block.tsx";
import { inline } from "./inline.tsx";

export const blocks = (tokens: Token[]): ReactNode =>
  tokens.filter(({ type }) => type !== "space").map((token, at) => <Block key={at} token={token as MarkedToken} />);

/** The page has the first level. */
const HEADINGS = ["h2", "h3", "h4", "h5", "h6", "h6"] as const;

const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
/** For a block of blocks: `dir="auto"` passes over children that have a `dir` of their own. */
const directionOf = (text: string): "rtl" | "ltr" => (RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr");

const Block = memo(function Block({ token }: { token: MarkedToken }): ReactNode {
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
      return <blockquote dir={directionOf(token.text)}>{blocks(token.tokens)}</blockquote>;
    case "list":
      // An answer such as "42." is no list.
      if (token.items.length === 1 && !token.items[0]?.text) return <p dir="auto">{token.raw}</p>;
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

function List({ list }: { list: Tokens.List }): ReactNode {
  const items = list.items.map((item, at) => <Item key={at} item={item} />);
  const dir = directionOf(list.items[0]?.text ?? "");
  if (!list.ordered) return <ul dir={dir}>{items}</ul>;
  const start = list.start === "" ? 1 : list.start;
  const digits = String(start + items.length - 1).length;
  return (
    <ol dir={dir} start={start} style={digits > 2 ? { paddingInlineStart: `${digits + 1.5}ch` } : undefined}>
      {items}
    </ol>
  );
}

const Item = memo(function Item({ item }: { item: Tokens.ListItem }): ReactNode {
  return <li className={item.task ? "task" : undefined}>{blocks(item.tokens)}</li>;
});

function Table({ table }: { table: Tokens.Table }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, also by keyboard.
    <div dir={directionOf(table.raw)} className="table-frame" tabIndex={0}>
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

/** On a phone, a sentence would be squeezed to one word a line. */
const WORDY_CELL = 40;

const Row = memo(function Row({ cells }: { cells: Tokens.TableCell[] }): ReactNode {
  return (
    <tr>
      {cells.map(({ header, align, text, tokens }, at) => {
        const Cell = header ? "th" : "td";
        return (
          <Cell
            key={at}
            className={text.length > WORDY_CELL ? "min-w-48" : undefined}
            style={align ? { textAlign: align } : undefined}
          >
            {inline(tokens)}
          </Cell>
        );
      })}
    </tr>
  );
});
