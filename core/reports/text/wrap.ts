import { eastAsianWidth } from 'get-east-asian-width';

const COMBINING = /\p{Mn}/u;

function columnsOfCharacter(character: string): number {
  return COMBINING.test(character) ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0);
}

/** How many terminal columns a printable text takes. */
export function columnsOf(text: string): number {
  let columns = 0;
  for (const character of text) columns += columnsOfCharacter(character);
  return columns;
}

/** Breaks at spaces, and inside a word only when it is longer than a line and not one to `keepWhole`. */
export function wrap(text: string, width: number, keepWhole?: RegExp): string[] {
  const lines: string[] = [];
  let line = '';
  let used = 0;
  const breakLine = () => {
    lines.push(line.trimEnd());
    line = '';
    used = 0;
  };
  for (const word of text.split(' ')) {
    const needed = columnsOf(word);
    const whole = needed <= width || keepWhole?.test(word);
    if (whole && used > 0 && used + needed > width) breakLine();
    for (const character of word) {
      const columns = columnsOfCharacter(character);
      if (!whole && used + columns > width) breakLine();
      line += character;
      used += columns;
    }
    if (used > 0) {
      line += ' ';
      used += 1;
    }
  }
  if (used > 0 || lines.length === 0) breakLine();
  return lines;
}
