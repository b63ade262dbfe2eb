// The files of a drop or a picker, with whole folders opened up.

/** `name` is its path from the chosen folder. Reading waits for its turn, so that a file which fails does so alone. */
export type ChosenFile = { name: string; read(): Promise<File> };

const collator = new Intl.Collator(undefined, { numeric: true });
export const byName = (a: { name: string }, b: { name: string }): number => collator.compare(a.name, b.name);

/** What a system or a tool leaves in a folder, such as `.git`, `.env` and Word's lock files. */
const isHidden = (name: string): boolean => /^(\.|~\$|Thumbs\.db$|desktop\.ini$)/.test(name);

export const pickedFiles = (files: Iterable<File>): ChosenFile[] =>
  [...files]
    .filter((file) => !file.webkitRelativePath.split("/").slice(1).some(isHidden))
    .map((file) => ({ name: file.webkitRelativePath || file.name, read: async () => file }));

/** A browser hands over a folder's entries about a hundred at a time. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<ChosenFile[]> {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    return [
      { name, read: () => new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) },
    ];
  }
  try {
    const entries = await entriesOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(entries.filter((inner) => !isHidden(inner.name)).map(filesUnder))).flat();
  } catch (error) {
    return [{ name, read: () => Promise.reject(error) }];
  }
}

/** Call it in the drop's own event: the browser empties `items` after that. */
export async function droppedFiles({ items }: DataTransfer): Promise<ChosenFile[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : pickedFiles(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}
