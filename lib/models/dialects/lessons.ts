// What refusals have taught about each model, kept in memory and in a document for each address.
import { LRUCache } from "lru-cache";
import type { Documents } from "../../protocol/providers.ts";
import type { Endpoint } from "../transport/address.ts";

/** Servers get upgraded. Asking again costs one refused request. */
const REMEMBER_MS = 7 * 24 * 60 * 60 * 1000;

type Lesson = { model: string; dialects: string[]; at: number };
type Stored = { lessons: Lesson[] };
type Known = Stored & { loaded: Promise<void> };

export interface Lessons {
  load(endpoint: Endpoint): Promise<void>;
  of(endpoint: Endpoint, model: string): string[];
  learn(endpoint: Endpoint, model: string, dialects: string[]): void;
  forget(endpoint: Endpoint): void;
  /** Resolves when all that was learned is stored. */
  stored(): Promise<unknown>;
}

/** A lesson that cannot be read or stored is learned again, so the database's faults fail no step here. */
export function lessonsIn(documents: Documents): Lessons {
  const addresses = new LRUCache<string, Known>({ max: 256, memoMethod: load });
  const keyOf = (endpoint: Endpoint) => `dialects/${endpoint.fingerprint}`;
  const isFresh = (lesson: Lesson) => Date.now() - lesson.at < REMEMBER_MS;
  let writes: Promise<unknown> = Promise.resolve();

  const at = (endpoint: Endpoint): Known => addresses.memo(keyOf(endpoint));

  function load(key: string): Known {
    const lessons: Lesson[] = [];
    const loading = documents.get<Stored>(key).then((stored) => void lessons.push(...(stored?.lessons ?? [])));
    return { lessons, loaded: loading.catch(() => {}) };
  }

  function store(endpoint: Endpoint, change: (lessons: Lesson[]) => Lesson[]): void {
    writes = writes
      .then(async () => {
        const { lessons = [] } = (await documents.get<Stored>(keyOf(endpoint))) ?? {};
        const changed = change(lessons.filter(isFresh));
        if (lessons.length + changed.length > 0) await documents.set(keyOf(endpoint), { lessons: changed });
      })
      .catch(() => {});
  }

  return {
    load: (endpoint) => at(endpoint).loaded,
    of(endpoint, model) {
      return at(endpoint).lessons.find((lesson) => lesson.model === model && isFresh(lesson))?.dialects ?? [];
    },
    learn(endpoint, model, dialects) {
      const withIt = (lessons: Lesson[]) => [
        { model, dialects, at: Date.now() },
        ...lessons.filter((lesson) => lesson.model !== model),
      ];
      at(endpoint).lessons = withIt(at(endpoint).lessons);
      store(endpoint, withIt);
    },
    forget(endpoint) {
      addresses.set(keyOf(endpoint), { lessons: [], loaded: Promise.resolve() });
      store(endpoint, () => []);
    },
    stored: () => writes,
  };
}
