import { Notice } from "../../components/status";
import { href } from "../../routing/address";
import { openLatestNext } from "./draft";

export function RefusedNotice({ reason }: { reason: string | undefined }) {
  if (!reason) return null;
  return (
    <Notice tone="bad" title="The latest configuration was refused.">
      Correct the ConfigMap: the{" "}
      <a href={href("configuration", "editor")} onClick={openLatestNext}>
        editor
      </a>{" "}
      opens the refused text, and checks it as you type.
      <pre>{reason}</pre>
    </Notice>
  );
}
