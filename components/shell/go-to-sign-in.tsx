"use client";
import { redirect, usePathname, useSearchParams } from "next/navigation";
import { signInPath } from "@/lib/client/api.ts";

/** A layout does not know the address to come back to. This does, and while the server renders it is a plain redirect. */
export function GoToSignIn(): never {
  const query = useSearchParams().toString();
  redirect(signInPath(usePathname() + (query && `?${query}`)));
}
