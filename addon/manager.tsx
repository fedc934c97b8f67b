import React, { type ReactElement } from 'react';
import { AddonPanel, Badge } from 'storybook/internal/components';
import { addons, types, useStorybookState } from 'storybook/manager-api';
import { ADDON_ID } from '../src/model/panel';
import { ConnectedPanel } from './manager/ConnectedPanel';
import { OverlayTool } from './manager/OverlayTool';
import { Widget } from './manager/Widget';
import { followAddress } from './manager/address';
import { filterSidebar } from './manager/navigation';
import { hasSharedStores, PANEL_ID, showStatuses } from './manager/statuses';
import { connect, hasServer, useGate } from './manager/store';
import { followToolbar } from './manager/toolbar';
import { followVariant } from './manager/variant-args';
import { rungsOf } from './panel/types';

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
  followAddress(api);
  if (hasSharedStores) showStatuses(api);
  filterSidebar(api);
  followToolbar(api);
  followVariant(api);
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
  if (hasServer && hasSharedStores)
    addons.add(ADDON_ID, { type: types.experimental_TEST_PROVIDER, render: () => <Widget /> });
});
