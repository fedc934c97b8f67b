import '@fontsource/inter/latin-400.css';
import '@fontsource/inter/latin-500.css';
import '@fontsource/inter/latin-600.css';
import type { Preview } from '@storybook/react-vite';
import '../stories/demo/tokens.css';
import '../stories/demo/components.css';
import '../stories/demo/drift.css';

document.documentElement.toggleAttribute('data-drift', !!import.meta.env.STORYBOOK_DRIFT);

const preview: Preview = {
  globalTypes: { theme: { toolbar: { icon: 'contrast', items: ['light', 'dark'] } } },
  initialGlobals: { theme: 'light' },
  parameters: { layout: 'centered', options: { storySort: { order: ['Atoms', 'Molecules', 'Screens', 'Panel'] } } },
  decorators: [
    (Story, { globals }) => {
      document.documentElement.dataset.theme = String(globals.theme);
      return Story();
    },
  ],
};

export default preview;
