import { messageOf } from "../protocol/errors.ts";
import { createStore } from "./store.ts";

export type Toast = { text: string; tone: "plain" | "error" };

export const toasts = createStore<Toast[]>([]);

export const dismissToast = (toast: Toast): void => toasts.set(toasts.get().filter((other) => other !== toast));

function show(toast: Toast, milliseconds: number): void {
  toasts.set([...toasts.get().filter(({ text }) => text !== toast.text), toast].slice(-3));
  setTimeout(() => dismissToast(toast), milliseconds);
}

export const toast = (text: string): void => show({ text, tone: "plain" }, 4000);
export const toastError = (error: unknown): void => show({ text: messageOf(error), tone: "error" }, 10_000);
