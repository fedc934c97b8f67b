// Every property of a node is read (`node.ts`) or harmless. A test holds both lists against Figma's own.
import { alphaOf } from '../../model/colour';
import type { DesignNode } from './node';
import { blends, colourOf, shown } from './paints';

/** None can change a value that is compared without that being seen. */
export const HARMLESS = {
  "it only places things, and every layer's box is read": [
    ...['constraints', 'relativeTransform', 'size', 'preserveRatio', 'isFixed', 'scrollBehavior', 'overflowDirection'],
    ...['layoutAlign', 'layoutGrow', 'layoutPositioning', 'minWidth', 'maxWidth', 'minHeight', 'maxHeight'],
    ...['primaryAxisSizingMode', 'counterAxisSizingMode', 'counterAxisAlignItems', 'counterAxisAlignContent'],
    ...['gridRowCount', 'gridColumnCount', 'gridColumnsSizing', 'gridRowsSizing', 'gridRowSpan', 'gridColumnSpan'],
    ...['gridChildHorizontalAlign', 'gridChildVerticalAlign', 'gridRowAnchorIndex', 'gridColumnAnchorIndex'],
    ...['strokesIncludedInLayout', 'lineIndentations', 'textTruncation', 'maxLines'],
  ],
  'it draws a picture or an icon, which the pixels judge': [
    ...['booleanOperation', 'fillGeometry', 'strokeGeometry', 'strokeMiterAngle', 'scaleMode', 'imageRef', 'gifRef'],
    ...['imageTransform', 'scalingFactor', 'filters', 'rotation', 'sourceNodeId', 'tileType', 'spacing'],
    ...['horizontalAlignment', 'verticalAlignment'],
  ],
  'it belongs to a type of node or effect that is left to the pixels as a whole': [
    ...['connectorStart', 'connectorEnd', 'connectorStartStrokeCap', 'connectorEndStrokeCap', 'connectorLineType'],
    ...['textBackground', 'shapeType', 'authorVisible', 'sectionContentsHidden', 'blurType', 'startRadius'],
    ...['startOffset', 'endOffset', 'noiseSize', 'noiseType', 'clipToShape', 'density', 'opacity', 'secondaryColor'],
  ],
  'it repeats what is read from another property': [
    ...['background', 'backgroundColor', 'styles', 'isMaskOutline', 'overrides', 'componentProperties'],
    ...['fontPostScriptName', 'lineHeightPercent', 'lineHeightPercentFontSize', 'semanticWeight', 'semanticItalic'],
    ...['isOverrideOverTextStyle', 'boundVariables'],
  ],
  'it paints nothing in an export': [
    ...['locked', 'pluginData', 'sharedPluginData', 'exportSettings', 'layoutGrids', 'devStatus', 'layoutVersion'],
    ...['transitionNodeID', 'transitionDuration', 'transitionEasing', 'interactions', 'hyperlink'],
    ...['componentId', 'isExposedInstance', 'exposedInstances'],
  ],
};

/** The types of node that are boxes, figures and texts. FigJam's have shapes of their own. */
const READ_TYPES =
  /^(FRAME|GROUP|SECTION|COMPONENT|COMPONENT_SET|INSTANCE|SLOT|RECTANGLE|ELLIPSE|LINE|VECTOR|STAR|REGULAR_POLYGON|BOOLEAN_OPERATION|TEXT)$/;

const effectsOf = ({ effects = [] }: DesignNode): NonNullable<DesignNode['effects']> =>
  effects.filter(({ visible }) => visible !== false);

const isSeeThrough = ({ fills }: DesignNode): boolean => alphaOf(colourOf(fills) ?? '#000000') < 1;

/** What paints, and is read only to know that the layer's values are not all that there is to it. */
const UNREAD: Record<string, (node: DesignNode) => unknown> = {
  'its type of layer': ({ type }) => !READ_TYPES.test(type),
  'its corner smoothing': ({ cornerSmoothing, cornerRadius, rectangleCornerRadii }) =>
    cornerSmoothing && (cornerRadius ?? rectangleCornerRadii),
  "its stroke's ends": ({ strokes, strokeCap = 'NONE' }) => shown(strokes).length && strokeCap !== 'NONE',
  "its stroke's joins": ({ strokes, strokeJoin = 'MITER' }) => shown(strokes).length && strokeJoin !== 'MITER',
  'the fills of its regions': ({ fillOverrideTable }) => Object.values(fillOverrideTable ?? {}).some(Boolean),
  'the stacking of its children': ({ itemReverseZIndex, itemSpacing = 0 }) => itemReverseZIndex && itemSpacing < 0,
  'its mask by luminance': ({ children }) =>
    children?.some(({ isMask, maskType }) => isMask && maskType === 'LUMINANCE'),
  'its blur, noise or texture': (node) => effectsOf(node).some(({ type }) => !type.endsWith('_SHADOW')),
  'its blended shadow': (node) => effectsOf(node).some(({ blendMode }) => blends(blendMode)),
  'the shadow that shows through it': (node) =>
    isSeeThrough(node) && effectsOf(node).some(({ showShadowBehindNode }) => showShadowBehindNode),
  'its indent': ({ style }) => style?.paragraphIndent,
};

export const unreadIn = (node: DesignNode): string | undefined =>
  Object.keys(UNREAD).find((what) => UNREAD[what]?.(node));
