import uPlot from 'uplot';
import type { Point } from '../../../../core/analytics/series.js';
import { VERDICTS, type Verdict } from '../../../../core/findings/verdict.js';

const HEIGHT = 260;
const TILE = 6;
/** Which pixels of a tile are left out of a verdict's colour. The legend's swatches in the stylesheet match these. */
const HATCHES: Record<Verdict, (x: number, y: number) => boolean> = {
  MALICIOUS: () => false,
  SUSPICIOUS: (x, y) => (x + y) % TILE < 2,
  CAUTION: (x, y) => x % 3 > 0 || y % 3 > 0,
  CLEAN: () => true,
};

type Colour = (token: string) => string;

function hatch(plot: uPlot, verdict: Verdict, colour: Colour): CanvasPattern | string {
  const pixel = Math.round(devicePixelRatio) || 1;
  const tile = Object.assign(document.createElement('canvas'), { width: TILE * pixel, height: TILE * pixel });
  const pen = tile.getContext('2d');
  if (!pen) return colour(verdict);
  // Opaque, because each verdict's bar is drawn over the taller ones.
  pen.fillStyle = colour('bg');
  pen.fillRect(0, 0, tile.width, tile.height);
  pen.fillStyle = colour(verdict);
  for (let x = 0; x < TILE; x++) {
    for (let y = 0; y < TILE; y++) {
      pen.globalAlpha = HATCHES[verdict](x, y) ? 0.3 : 1;
      pen.fillRect(x * pixel, y * pixel, pixel, pixel);
    }
  }
  return plot.ctx.createPattern(tile, 'repeat') ?? colour(verdict);
}

/** `2027-01-01T14:00Z` is `14:00`, and `2027-01-01` is `Jan 1`. Weeks and months are short already. */
function tick(bucket = ''): string {
  if (bucket.includes('T')) return bucket.slice(11, 16);
  if (!/^\d+-\d+-\d+$/.test(bucket)) return bucket;
  return new Date(bucket).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
}

const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((power) => [power, 2 * power, 5 * power]);
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

/** Stacked bars with the worst verdict at the foot, and a triangle over each bucket of `marked`. */
function draw(
  into: HTMLElement,
  series: readonly Point[],
  marked: ReadonlySet<string>,
  onPoint: (index: number | null) => void,
): uPlot {
  const style = getComputedStyle(into);
  const colour: Colour = (token) => style.getPropertyValue(`--${token.toLowerCase()}`).trim();
  const axis = { stroke: colour('muted'), font: `12px ${style.fontFamily}`, ticks: { show: false } };
  const tallestFirst = [...VERDICTS].reverse();
  const tops = tallestFirst.map((_, first) =>
    series.map(({ verdicts }) => tallestFirst.slice(first).reduce((top, verdict) => top + verdicts[verdict], 0)),
  );

  function markAnomalies(plot: uPlot): void {
    const size = 6 * devicePixelRatio;
    plot.ctx.save();
    plot.ctx.fillStyle = colour('text');
    for (const [index, { bucket, value }] of series.entries()) {
      if (!marked.has(bucket)) continue;
      const [x, y] = [plot.valToPos(index, 'x', true), plot.valToPos(value, 'y', true) - size];
      plot.ctx.fill(new Path2D(`M${x} ${y} l${size} ${-1.6 * size} h${-2 * size} z`));
    }
    plot.ctx.restore();
  }

  const options: uPlot.Options = {
    width: into.clientWidth,
    height: HEIGHT,
    padding: [20, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { time: false, range: [-0.5, series.length - 0.5] },
      y: { range: (_plot, _least, most) => [0, Math.max(most, 4)] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 72,
        incrs: [1, 2, 3, 4, 7, 14, 28, 56, 112, 365, 730],
        grid: { show: false },
        values: (_plot, indexes) => indexes.map((index) => tick(series[index]?.bucket)),
      },
      {
        ...axis,
        size: 40,
        space: 44,
        incrs: WHOLE_STEPS,
        grid: { stroke: colour('border'), width: 1 },
        values: (_plot, counts) => counts.map((count) => COMPACT.format(count)),
      },
    ],
    series: [
      {},
      ...tallestFirst.map((verdict) => ({
        width: 0,
        fill: (plot: uPlot) => hatch(plot, verdict, colour),
        points: { show: false },
        paths: uPlot.paths.bars?.({ size: [0.75, 56] }),
      })),
    ],
    hooks: { draw: [markAnomalies], setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
  };
  return new uPlot(options, [series.map((_, index) => index), ...tops], into);
}

/** Draws the plot, and keeps it to the element's width and the colour scheme until the returned function is called. */
export function plotVerdicts(...plotted: Parameters<typeof draw>): () => void {
  const [into] = plotted;
  let plot = draw(...plotted);
  const scheme = matchMedia('(prefers-color-scheme: dark)');
  const redraw = () => {
    plot.destroy();
    plot = draw(...plotted);
  };
  const resizing = new ResizeObserver(() => plot.setSize({ width: into.clientWidth, height: HEIGHT }));
  scheme.addEventListener('change', redraw);
  resizing.observe(into);
  return () => {
    scheme.removeEventListener('change', redraw);
    resizing.disconnect();
    plot.destroy();
  };
}
