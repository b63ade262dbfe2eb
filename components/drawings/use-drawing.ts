import { useContext, useMemo } from "react";
import useSWRImmutable from "swr/immutable";
import { useFiles } from "@/components/files/files-context.ts";
import { fileAt, fileKey, type TextPlace, TextPlaceContext } from "@/components/markdown/text-place.ts";
import { DataProblem, readChartData } from "@/lib/client/drawing/chart-data.ts";
import { addressesIn } from "@/lib/client/drawing/chart-spec.ts";
import { draw } from "@/lib/client/drawing/draw.ts";
import type { DrawingJob, DrawingKind, Drawn, Look } from "@/lib/client/drawing/job.ts";
import { nameIn } from "@/lib/client/markdown/file-names.ts";
import { messageOf } from "@/lib/protocol/errors.ts";
import type { FileRef } from "@/lib/protocol/files.ts";

type Inputs = { data: DrawingJob["data"]; used: FileRef[]; notes: string[]; problem?: string };

function fileAndSheet(address: string): { name?: string; sheet?: string } {
  const name = nameIn(address);
  const [, book, sheet] = /^(.+\.(?:xls[xmb]?|ods))[/#](.+)$/i.exec(name ?? "") ?? [];
  return { name: book ?? name, sheet };
}

async function readInputs(addresses: string[], place: TextPlace | undefined, files: FileRef[]): Promise<Inputs> {
  const inputs: Inputs = { data: {}, used: [], notes: [] };
  try {
    for (const address of addresses) {
      const { name, sheet } = fileAndSheet(address);
      if (!name) throw new DataProblem(`A chart reads only this chat's files, and “${address}” is not one.`);
      const file = await fileAt(place, files, name);
      const names = files.slice(0, 30).map((other) => `“${other.name}”`);
      if (!file) throw new DataProblem(`This chat has no file “${name}”. It has ${names.join(", ") || "none"}.`);
      const { data, notes } = await readChartData(file, sheet);
      inputs.data[address] = data;
      inputs.used.push(file);
      inputs.notes.push(...notes);
    }
    return inputs;
  } catch (error) {
    if (error instanceof DataProblem) return { ...inputs, problem: error.message };
    throw error;
  }
}

export type DrawingState = Pick<Inputs, "used" | "notes"> & {
  drawn?: Drawn;
  /** No fault of the drawing: the server could not be reached, say. */
  error?: string;
  retry(): void;
  drawAs(look: Look): Promise<Drawn>;
};

/** The last picture stays while the next is drawn. */
export function useDrawing(kind: DrawingKind, source: string, look: Look | undefined): DrawingState {
  const place = useContext(TextPlaceContext);
  const { files } = useFiles();
  const addresses = useMemo(() => (kind === "chart" ? addressesIn(source) : []), [kind, source]);
  const keys = addresses.map((address) => [address, fileKey(place, files ?? [], fileAndSheet(address).name ?? "")]);
  const read = useSWRImmutable(
    (files || addresses.length === 0) && ["drawing-inputs", keys],
    () => readInputs(addresses, place, files ?? []),
    // Comparing 50,000 rows would cost more than drawing them again.
    { compare: Object.is },
  );
  const { data = {}, used = [], notes = [], problem } = read.data ?? {};
  const drawAs = async (as: Look): Promise<Drawn> => (problem ? { problem } : draw({ kind, source, data, ...as }));
  const drawing = useSWRImmutable(
    read.data && look && { kind, source, look, problem, ids: used.map(({ id }) => id) },
    (key) => drawAs(key.look),
    { keepPreviousData: true },
  );
  const failed = read.error ? read : drawing;
  const error = failed.error && messageOf(failed.error);
  return { drawn: drawing.data, used, notes, error, retry: () => void failed.mutate(), drawAs };
}
