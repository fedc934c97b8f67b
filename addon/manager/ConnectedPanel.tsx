import React, { useEffect, type ReactElement } from 'react';
import { useGlobals, useParameter, useStorybookApi, useStorybookState } from 'storybook/manager-api';
import type { Source } from '../../src/model/change';
import { Panel } from '../panel/Panel';
import { linkIsBroken, rungsOf } from '../panel/types';
import { OpenInEditor } from '../viewer/SourceLink';
import { writeAddress } from './address';
import { select, stepToFailure } from './navigation';
import { hasServer, send, update, urlsOf, useGate } from './store';

export function ConnectedPanel(): ReactElement {
  const api = useStorybookApi();
  const { storyId } = useStorybookState();
  const [globals] = useGlobals();
  const gate = useGate();
  const { skip } = useParameter<{ skip?: boolean }>('designGate') ?? {};
  const { disableSnapshot } = useParameter<{ disableSnapshot?: boolean }>('chromatic') ?? {};

  const rungs = rungsOf(gate.results, storyId);
  const isNamed =
    linkIsBroken({ ...gate, storyId }) || (rungs.length > 1 && rungs.some(({ id }) => id === gate.rungId));
  const rungId = isNamed ? gate.rungId : undefined;
  const isLoading = gate.results.state === 'loading';
  useEffect(() => {
    if (!isLoading) writeAddress(api, { rungId, page: gate.page, view: gate.view });
  }, [rungId, gate.page, gate.view, isLoading, storyId]);
  useEffect(() => () => writeAddress(api), []);

  const open = ({ file, line }: Source): void => void api.openInEditor({ file, line });
  return (
    <OpenInEditor.Provider value={hasServer && 'openInEditor' in api ? open : undefined}>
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
