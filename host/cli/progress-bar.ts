import type { WriteStream } from 'node:tty';
import { numeral } from '../../core/reports/text/wording.js';

const REDRAW_MS = 80;
const LONGEST_BAR = 30;

/** One line that redraws itself. It draws nothing unless the stream is a terminal. */
export class ProgressBar {
  private done = 0;
  private flagged = 0;
  private drawnAt: number | null = null;

  constructor(
    private readonly stream: WriteStream,
    private readonly total: number,
  ) {}

  /** One more skill is done, and `flagged` have reached the threshold so far. */
  advance(flagged: number): void {
    this.done += 1;
    this.flagged = flagged;
    this.draw();
  }

  draw(): void {
    if (!this.stream.isTTY || this.total < 2) return;
    if (this.drawnAt !== null && performance.now() - this.drawnAt < REDRAW_MS) return;
    const flagged = this.flagged > 0 ? `, ${numeral(this.flagged)} flagged` : '';
    const counts = ` ${numeral(this.done)}/${numeral(this.total)} skills${flagged}`;
    // A line that reaches the edge wraps, and then cannot be redrawn.
    const room = (this.stream.columns || 80) - 1;
    const length = Math.max(0, Math.min(LONGEST_BAR, room - counts.length));
    const bar = '█'.repeat(Math.floor((length * this.done) / this.total)).padEnd(length, '░');
    this.stream.write(`\r${(bar + counts).slice(0, room)}`);
    this.stream.clearLine(1);
    this.drawnAt = performance.now();
  }

  /** Call this before printing anything else. */
  erase(): void {
    if (this.drawnAt === null) return;
    this.stream.cursorTo(0);
    this.stream.clearLine(0);
    this.drawnAt = null;
  }
}
