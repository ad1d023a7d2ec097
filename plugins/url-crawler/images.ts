import type { LocatedIndicator, TextView } from '../../host/contracts/index.js';
import { labelDefinedBy } from './reference-labels.js';
import type { Use } from './usage.js';

const IMAGE_ENDING = /\.(?:a?png|jpe?g|gif|webp|avif|svgz?|ico|bmp|tiff?|heic)$/i;
const REACH = 1000;
/** Each reads backwards from an address that a viewer loads as a picture. */
const EMBEDS = new RegExp(
  `(?<=${[
    String.raw`!\[(?:[^[\]]|\[[^[\]]{0,100}\]){0,500}\]\(\s{0,8}<?`,
    String.raw`<(?:img|image|source|input)\s[^<>]{0,900}`,
    String.raw`<link\s[^<>]{0,200}icon[^<>]{0,200}`,
    String.raw`\s(?:poster|background)=["']?`,
    String.raw`:\s{0,8}url\(\s{0,8}["']?`,
  ].join('|')})`,
  'iy',
);
const IMAGE_REFERENCE = /!\[([^[\]]{0,500})\](?:\[([^[\]]{0,100})\])?(?!\()/g;

const labelOf = (text: string) => text.trim().replace(/\s+/g, ' ').toLowerCase();
const imageLabels = new WeakMap<TextView, ReadonlySet<string>>();

function imageLabelsIn(view: TextView): ReadonlySet<string> {
  const labels =
    imageLabels.get(view) ??
    new Set(Array.from(view.text.matchAll(IMAGE_REFERENCE), ([, alt = '', label]) => labelOf(label || alt)));
  imageLabels.set(view, labels);
  return labels;
}

/** Whether the text shows the address as a picture: in Markdown, inline or by reference, in HTML or in CSS. */
export function isEmbeddedImage({ view, offset }: Pick<LocatedIndicator, 'view' | 'offset'>): boolean {
  const above = view.text.slice(Math.max(0, offset - REACH), offset).replace(/(?<!:)\/\/$/, '');
  EMBEDS.lastIndex = above.length;
  if (EMBEDS.test(above)) return true;
  const label = labelDefinedBy(above);
  return label !== undefined && imageLabelsIn(view).has(labelOf(label));
}

/** What is run or obeyed is a script or a page, whatever its name says. */
export function isImage({ pathname }: URL, use: Use): boolean {
  return use !== 'run' && use !== 'obey' && IMAGE_ENDING.test(pathname);
}
