import { Notice } from "../../components/status";
import { href } from "../../routing/address";

export function RefusedNotice({ reason }: { reason: string | undefined }) {
  if (!reason) return null;
  return (
    <Notice tone="bad" title="The latest configuration was refused.">
      Correct the ConfigMap: the <a href={href("configuration", "editor")}>editor</a> checks a file before you apply it.
      <pre>{reason}</pre>
    </Notice>
  );
}
