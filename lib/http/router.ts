import { Refusal } from "../protocol/errors.ts";
import type { Route } from "./route.ts";

export type Match = { route: Route; params: Record<string, string> };

export function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    throw new Refusal("malformed", "The path has a % that begins no valid escape.");
  }
}

function patternOf(path: string): RegExp {
  const source = path.replace(/\{(\.\.\.)?(\w+)\}|\./g, (_, rest, name) =>
    name ? `(?<${name}>${rest ? ".+" : "[^/]+"})` : "\\.",
  );
  return new RegExp(`^${source}/?$`);
}

/** The function that it returns finds the routes, of any method, that a path fits. */
export function routerOf(routes: Route[]): (path: string) => Match[] {
  const parameterCount = ({ path }: Route): number => path.split("{").length;
  const patterns = routes
    // So `/providers/test` is found before `/providers/{id}`.
    .toSorted((a, b) => parameterCount(a) - parameterCount(b))
    .map((route) => ({ route, start: route.path.split("{")[0] as string, pattern: patternOf(route.path) }));
  return (path) =>
    patterns
      // Far quicker than trying every pattern.
      .filter(({ start }) => path.startsWith(start))
      .flatMap(({ route, pattern }) => {
        const found = pattern.exec(path);
        if (!found) return [];
        const params = Object.entries(found.groups ?? {}).map(([name, value]) => [name, decodePath(value)]);
        return { route, params: Object.fromEntries(params) };
      });
}
