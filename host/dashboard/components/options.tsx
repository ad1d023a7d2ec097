/** The options of a select, where each value is its own label. */
export function Options({ of }: { of: readonly string[] }) {
  return (
    <>
      {of.map((value) => (
        <option key={value} value={value}>
          {value.replaceAll('_', ' ')}
        </option>
      ))}
    </>
  );
}
