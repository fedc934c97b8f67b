import { PlayHollowIcon, StopAltIcon } from '@storybook/icons';
import React, { useEffect, useState, type ReactElement } from 'react';
import { addons, experimental_getTestProviderStore, types, useStorybookApi } from 'storybook/manager-api';
import { useTheme, type StorybookTheme } from 'storybook/theming';
import { messageOf } from '../../src/model/errors';
import { ADDON_ID } from '../../src/model/panel';
import { overviewOf } from '../../src/report/overview';
import { describeDrift, describeStanding, parityIn } from '../../src/report/parity';
import { summarise } from '../../src/report/tally';
import { describeActivity } from '../panel/Banners';
import { Control } from '../panel/Themed';
import { allRungs } from '../panel/types';
import { ParityBar } from '../viewer/Parity';
import { RESULT } from '../viewer/wording';
import { stepToFailure } from './navigation';
import { tryStore } from './shared-stores';
import { openPanel } from './statuses';
import { send, tell, update, useGate } from './store';

const hasVitestAddon = (): boolean =>
  'storybook/test/test-provider' in addons.getElements(types.experimental_TEST_PROVIDER);

/** The gate's row in Storybook's test widget. */
export function Widget(): ReactElement {
  const { results, activity } = useGate();
  const [error, setError] = useState<string>();
  const api = useStorybookApi();
  const theme = useTheme() as StorybookTheme;
  const rungs = allRungs(results);
  const { headline, causes, explained, unexplained } = overviewOf(
    results.state === 'ready' ? results.verdict : { causes: [] },
    rungs,
    RESULT,
  );
  const parity = results.state === 'ready' ? parityIn(results.verdict) : undefined;
  const failing = [...unexplained, ...explained].filter(({ story }) => story);
  const running = !!activity;

  const run = (type: 'run' | 'run-beside-vitest'): void =>
    void send({ type }).then(
      () => setError(undefined),
      (failure: unknown) => setError(messageOf(failure)),
    );
  useEffect(() => setError(undefined), [running]);
  useEffect(
    () =>
      experimental_getTestProviderStore(ADDON_ID).onRunAll(() => run(hasVitestAddon() ? 'run-beside-vitest' : 'run')),
    [],
  );
  useEffect(() => {
    const state = running ? 'test-provider-state:running' : 'test-provider-state:succeeded';
    tryStore(() => experimental_getTestProviderStore(ADDON_ID).setState(state));
  }, [running]);

  return (
    <div style={{ display: 'flex', alignItems: 'center', gap: 4, padding: '8px 0 8px 8px', fontSize: 12 }}>
      <div style={{ flex: 1, minWidth: 0 }}>
        <div style={{ fontWeight: 700 }}>Design Gate</div>
        <div style={{ color: String(theme.textMutedColor) }}>
          {activity ? describeActivity(activity) : (error ?? (rungs.length ? summarise(rungs) : 'Not run yet'))}
        </div>
        {parity && !activity && (
          <div style={{ display: 'grid', gap: 2, margin: '4px 0' }}>
            <ParityBar standing={parity} />
            <span style={{ color: String(theme.textMutedColor) }}>{describeStanding(parity)}</span>
            {parity.drift[0] && (
              <span>
                Fix first: {parity.drift[0].text} ({describeDrift(parity.drift[0], RESULT)})
              </span>
            )}
          </div>
        )}
        {headline && !activity && (
          <button
            type="button"
            style={{
              display: 'grid',
              padding: 0,
              border: 0,
              background: 'none',
              color: 'inherit',
              font: 'inherit',
              textAlign: 'start',
              cursor: 'pointer',
            }}
            onClick={() => {
              update({ page: 'review' });
              openPanel(api);
            }}
          >
            <u>{headline}</u>
            {causes.slice(0, 3).map(({ id, text }) => (
              <span key={id}>{text}</span>
            ))}
          </button>
        )}
      </div>
      {failing.length > 0 && (
        <Control label="Next design failure" onClick={() => stepToFailure(api, 1)}>
          Next
        </Control>
      )}
      <Control
        label={running ? 'Cancel Design Gate' : 'Run Design Gate'}
        onClick={running ? () => tell({ type: 'cancel' }) : () => run('run')}
      >
        {running ? <StopAltIcon /> : <PlayHollowIcon />}
      </Control>
    </div>
  );
}
