import type { Extension } from "../../agent/extension.ts";
import { dayIn } from "../../util/day.ts";

const TOPIC = "day";

/** The first day stands in the system text and a later one with its message, so that a provider's cache holds. */
export const tellTheDay: Extension = {
  prepareContext({ earlier }, timeZone) {
    const day = dayIn(timeZone);
    const told = earlier
      .findLast(({ notes }) => notes.some(({ topic }) => topic === TOPIC))
      ?.notes.find(({ topic }) => topic === TOPIC);
    if (!told) return [{ topic: TOPIC, place: "system", text: `Today is ${day}.` }];
    return told.text.includes(day) ? [] : [{ topic: TOPIC, place: "message", text: `Today is now ${day}.` }];
  },
};
