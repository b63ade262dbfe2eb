import { TopBar } from "@/components/shell/top-bar.tsx";

export function ChatScreen() {
  return <TopBar title="Saywhen" />;
}
