import { SLOW_POLL_MS, usePolled } from "../../api/polling";
import { Columns, KeyValues, Page, Panel } from "../../components/layout";
import { Loaded } from "../../components/status";
import { href } from "../../routing/address";
import { CodeBox } from "./CodeBox";
import { RefusedNotice } from "./RefusedNotice";

export function ConfigurationPage() {
  const answer = usePolled("/api/v1/configuration", {}, { everyMs: SLOW_POLL_MS });
  const edit = (
    <a className="button primary" href={href("configuration", "editor")}>
      Try a change
    </a>
  );
  return (
    <Page title="Configuration" summary="What the scheduler is using now.">
      <Loaded answer={answer}>
        {({ text, checksum, settings, refused }) => (
          <>
            <RefusedNotice reason={refused} />
            <Columns
              main={
                <Panel title="Queue file" aside={edit}>
                  <CodeBox label="The queue file in force" text={text} />
                </Panel>
              }
              side={
                <>
                  <Panel title="Settings">
                    <KeyValues entries={settings} none="The ConfigMaps set none, so all have their defaults." />
                  </Panel>
                  <Panel title="Checksum">
                    <p className="remark">
                      <code className="verbatim">{checksum}</code>
                    </p>
                  </Panel>
                </>
              }
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
