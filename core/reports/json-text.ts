/** What a terminal acts on or hides, and `JSON.stringify` leaves raw: DEL, C1, bidi and other format characters. */
const UNSEEN = /[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]/gu;

const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** JSON that parses to the same value and is safe to print. */
export function jsonText(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(UNSEEN, (character) =>
    character.split('').map(escapeUnit).join(''),
  );
}
