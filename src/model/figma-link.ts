import { GateError } from './errors';

export interface FigmaNode {
  file: string;
  node: string;
}

export function parseFigmaLink(link: string): FigmaNode {
  const address = link.trim().replace(/^(?!https?:)/i, 'https://');
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const [, key, branch] =
    url?.pathname.match(/^\/(?:design|file|proto)\/([\dA-Za-z]{22,128})(?:\/branch\/([\dA-Za-z]{22,128}))?/) ?? [];
  if (!url || !key || !/(^|\.)figma\.com$/.test(url.hostname))
    throw new GateError(
      'bad-link',
      `${link} is not a link to a Figma design. In Figma, select the frame and use "Copy link to selection".`,
    );
  const node = url.searchParams.get('node-id')?.replaceAll('-', ':');
  if (!node || !/^[I\d:;]+$/.test(node))
    throw new GateError(
      'bad-link',
      `${link} names a whole file, not one frame. In Figma, select the frame and use "Copy link to selection".`,
    );
  return { file: branch ?? key, node };
}

export const figmaLink = ({ file, node }: FigmaNode): string =>
  `https://www.figma.com/design/${file}/?node-id=${encodeURIComponent(node.replaceAll(':', '-'))}`;

/** Undefined for a link that is not Figma's, which sync reports. */
export function nodeOfLink(link: string | undefined): FigmaNode | undefined {
  try {
    return link ? parseFigmaLink(link) : undefined;
  } catch (error) {
    if (error instanceof GateError) return undefined;
    throw error;
  }
}
