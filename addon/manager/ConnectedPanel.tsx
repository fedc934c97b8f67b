import React, { useEffect, type ReactElement } from 'react';
import { useGlobals, useParameter, useStorybookApi, useStorybookState } from 'storybook/manager-api';
import type { Source } from '../../src/model/change';
import { Panel } from '../panel/Panel';
import { rungsOf } from '../panel/types';
import { OpenInEditor } from '../viewer/SourceLink';
import { select, stepToFailure } from './navigation';
import { hasServer, send, update, urlsOf, useGate } from './store';

/** The query parameter that holds the chosen rung. */
export const RUNG_PARAMETER = 'rung';

export function ConnectedPanel(): ReactElement {
  const api = useStorybookApi();
  const { storyId } = useStorybookState();
  const [globals] = useGlobals();
  const gate = useGate();
  const { skip } = useParameter<{ skip?: boolean }>('designGate') ?? {};
  const { disableSnapshot } = useParameter<{ disableSnapshot?: boolean }>('chromatic') ?? {};

  const rungs = rungsOf(gate.results, storyId);
  const linked = rungs.length > 1 ? rungs.find(({ id }) => id === gate.rungId)?.id : undefined;
  const isLoading = gate.results.state === 'loading';
  useEffect(() => {
    if (!isLoading && api.getQueryParam(RUNG_PARAMETER) !== linked)
      api.applyQueryParams({ [RUNG_PARAMETER]: linked }, { replace: true });
  }, [linked, isLoading, storyId]);

  const open = ({ file, line }: Source): void => void api.openInEditor({ file, line });
  return (
    <OpenInEditor.Provider value={hasServer ? open : undefined}>
      <Panel
        key={storyId}
        {...gate}
        storyId={storyId}
        globals={globals}
        skipped={skip ?? disableSnapshot}
        urlsOf={urlsOf}
        onSelect={(rung) => (rung ? select(api, rung) : update({ rungId: undefined }))}
        onStep={(step) => stepToFailure(api, step)}
        onChange={update}
        send={hasServer ? send : undefined}
      />
    </OpenInEditor.Provider>
  );
}
