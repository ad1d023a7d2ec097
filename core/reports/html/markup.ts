import { printable, shorten } from '../../text/evidence.js';

/** No field is shown at greater length than a rule's description may have. */
const LONGEST_TEXT = 2000;

/** A part of a page. Only `html` makes one, so a string can never pass for it. */
class Markup {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}

export type { Markup };
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function written(content: Content): string {
  if (content instanceof Markup) return content.toString();
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(written).join('');
  return printable(shorten(String(content), LONGEST_TEXT)).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Every value becomes text, with control, bidirectional and invisible characters as escapes. Quote each attribute. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part + written(values[index])).join(''));
}
