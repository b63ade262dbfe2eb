import type { ReactNode } from "react";
import { Block, EveryCharacter } from "../call-values.tsx";
import { type CallBodyProps, textIn } from "./call-view.ts";

export default function EditFile({ input }: CallBodyProps): ReactNode {
  return (
    <>
      <Block label={input.replace_all === true ? "Before, wherever it occurs" : "Before"}>
        <EveryCharacter text={textIn(input.old_text)} />
      </Block>
      <Block label="After">
        <EveryCharacter text={textIn(input.new_text)} />
      </Block>
    </>
  );
}
