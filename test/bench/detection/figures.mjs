export const isBlocked = ({ verdict }) => verdict === 'MALICIOUS';
export const isFlagged = ({ verdict }) => verdict === 'MALICIOUS' || verdict === 'SUSPICIOUS';
export const isClean = ({ verdict }) => verdict === 'CLEAN';

export function groupedBy(samples, keyOf) {
  const groups = new Map();
  for (const sample of samples) {
    const key = keyOf(sample);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(sample);
  }
  return [...groups].sort(([a], [b]) => a.localeCompare(b, 'en'));
}

export function share(samples, counts) {
  const count = samples.filter(counts).length;
  return { rate: count / samples.length, count, total: samples.length };
}

/** Each family weighs the same, so that one campaign's hundred copies count as one attack. */
export function recall(attacks, caught) {
  const rates = groupedBy(attacks, ({ family }) => family).map(([, members]) => share(members, caught).rate);
  return { ...share(attacks, caught), rate: rates.reduce((sum, rate) => sum + rate, 0) / rates.length };
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
