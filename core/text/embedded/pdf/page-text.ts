import { PARAGRAPH_BREAK, type Piece } from '../piece.js';
import type { Font } from './fonts.js';
import { type PdfToken, pdfTokens } from './tokens.js';

/** In thousandths of the font's size, a shift this wide is a space and not kerning. */
const WORD_GAP = 170;
/** In multiples of the font's size. */
const PARAGRAPH_GAP = 1.8;
const INVISIBLE_MODE = 3;
const TINY_POINTS = 2;
const NEARLY_WHITE = 0.97;
const MAX_OPERANDS = 20_000;
const MAX_SAVED_STATES = 64;
const IS_OPERATOR = /^[a-z'"]/i;

interface State {
  font?: Font;
  size: number;
  /** How much the page's own transformation enlarges. */
  zoom: number;
  white: boolean;
  invisible: boolean;
}

function shown(operands: readonly PdfToken[], font: Font | undefined): string {
  const spaceFor = (shift: string) => (Number(shift) < -WORD_GAP ? ' ' : '');
  return operands.map(({ kind, value }) => (kind === 'string' ? (font?.(value) ?? value) : spaceFor(value))).join('');
}

function isWhite(colour: readonly number[]): boolean {
  const isInk = colour.length === 4;
  return colour.length > 0 && colour.every((part) => (isInk ? 1 - part : part) >= NEARLY_WHITE);
}

/** The text that a content stream draws. White, tiny and invisible text is hidden. */
export function* pageText(content: string, fonts: ReadonlyMap<string, Font>): Generator<Piece> {
  const saved: State[] = [];
  let state: State = { size: 12, zoom: 1, white: false, invisible: false };
  let operands: PdfToken[] = [];
  let [y, scale, lastY, gap] = [0, 1, 0, ''];
  for (const token of pdfTokens(content)) {
    if (token.kind !== 'word' || !IS_OPERATOR.test(token.value)) {
      if (operands.length < MAX_OPERANDS) operands.push(token);
      continue;
    }
    const operator = token.value;
    const numbers = operands.filter(({ kind }) => kind === 'word').map(({ value }) => Number(value));
    const [first = 0, second = 0, third = 0, fourth = 0, , sixth = 0] = numbers;
    if (operator === 'q' && saved.length < MAX_SAVED_STATES) saved.push({ ...state });
    else if (operator === 'Q') state = saved.pop() ?? state;
    else if (operator === 'cm') state.zoom *= Math.hypot(third, fourth);
    else if (/^(?:g|rg|k|scn?)$/.test(operator)) state.white = isWhite(numbers);
    else if (operator === 'Tr') state.invisible = first === INVISIBLE_MODE;
    else if (operator === 'Tf') [state.font, state.size] = [fonts.get(operands[0]?.value ?? ''), Math.abs(first)];
    else if (operator === 'BT') [y, scale] = [0, 1];
    else if (operator === 'Tm') [y, scale] = [sixth, Math.hypot(third, fourth)];
    else if (operator === 'Td' || operator === 'TD') y += second * scale;
    if (/^(?:T\*|'|")$/.test(operator)) gap = '\n';
    // Some writers place each letter by itself, so only a new block on the same line is taken for a new word.
    else if (operator === 'ET') gap ||= ' ';
    if (/^(?:Tj|TJ|'|")$/.test(operator)) {
      const [size, drop] = [state.size * scale, Math.abs(y - lastY)];
      yield { text: drop > size * PARAGRAPH_GAP ? PARAGRAPH_BREAK : drop > size / 2 ? '\n' : gap };
      const hidden = state.white || state.invisible || size * state.zoom < TINY_POINTS;
      yield { text: shown(operands, state.font), hidden };
      [lastY, gap] = [y, ''];
    }
    operands = [];
  }
  yield { text: PARAGRAPH_BREAK };
}
