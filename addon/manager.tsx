import React, { type ReactElement } from 'react';
import { AddonPanel, Badge } from 'storybook/internal/components';
import { addons, types, useParameter, useStorybookApi, useStorybookState } from 'storybook/manager-api';
import { ADDON_ID } from '../src/model/panel';
import { OverlayTool } from './manager/OverlayTool';
import { Widget } from './manager/Widget';
import { PANEL_ID, showStatuses } from './manager/statuses';
import { connect, hasServer, send, update, urlsOf, useGate } from './manager/store';
import { Panel } from './panel/Panel';
import { rungsOf, type PanelProps } from './panel/types';

function ConnectedPanel(): ReactElement {
  const api = useStorybookApi();
  const { storyId } = useStorybookState();
  const { skip } = useParameter<{ skip?: boolean }>('designGate') ?? {};
  const { disableSnapshot } = useParameter<{ disableSnapshot?: boolean }>('chromatic') ?? {};
  const onSelect: PanelProps['onSelect'] = ({ id, story }) => {
    update({ rungId: id, reviewing: false });
    if (story && story !== storyId) api.selectStory(story);
  };
  return (
    <Panel
      key={storyId}
      {...useGate()}
      storyId={storyId}
      skipped={skip ?? disableSnapshot}
      urlsOf={urlsOf}
      onSelect={onSelect}
      onReview={(reviewing) => update({ reviewing })}
      send={hasServer ? send : undefined}
    />
  );
}

function Title(): ReactElement {
  const failing = rungsOf(useGate().results, useStorybookState().storyId).filter(({ pass }) => pass === false).length;
  return (
    <div style={{ display: 'flex', alignItems: 'center', gap: 6 }}>
      <span>Design Gate</span>
      {failing > 0 && (
        <Badge compact status="negative">
          {failing}
        </Badge>
      )}
    </div>
  );
}

addons.register(ADDON_ID, (api) => {
  const match = ({ viewMode }: { viewMode?: string }): boolean => viewMode === 'story';
  showStatuses(api);
  connect();
  addons.add(PANEL_ID, {
    type: types.PANEL,
    title: Title,
    match,
    render: ({ active }) => (
      <AddonPanel active={!!active} hasScrollbar={false}>
        {active ? <ConnectedPanel /> : <></>}
      </AddonPanel>
    ),
  });
  addons.add(`${ADDON_ID}/overlay`, {
    type: types.TOOL,
    title: 'Design overlay',
    match,
    render: () => <OverlayTool />,
  });
  if (hasServer) addons.add(ADDON_ID, { type: types.experimental_TEST_PROVIDER, render: () => <Widget /> });
});
