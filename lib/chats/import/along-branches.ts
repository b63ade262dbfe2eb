type Node = { id: string; parent?: string };

/** Only `parent` is trusted: newer exports of ChatGPT leave out `children`. The roots are under `undefined`. */
export function childrenOf<Item extends Node>(nodes: Map<string, Item>): Map<string | undefined, Item[]> {
  const children = new Map<string | undefined, Item[]>();
  for (const node of nodes.values()) {
    const parent = node.parent !== undefined && nodes.has(node.parent) ? node.parent : undefined;
    const siblings = children.get(parent) ?? [];
    siblings.push(node);
    children.set(parent, siblings);
  }
  return children;
}

/** Gives each node what `visit` made of its parent, so that an edit meets a document as its own branch had it. */
export function alongBranches<Item extends Node, State>(
  nodes: Item[],
  first: State,
  visit: (node: Item, state: State) => State,
): void {
  const children = childrenOf(new Map(nodes.map((node) => [node.id, node])));
  // A queue and not recursion: a long chat is thousands of messages deep.
  const queue = (children.get(undefined) ?? []).map((node) => ({ node, state: first }));
  for (const { node, state } of queue) {
    const after = visit(node, state);
    for (const child of children.get(node.id) ?? []) queue.push({ node: child, state: after });
  }
}
