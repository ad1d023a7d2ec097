import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { decodeBytes } from '../../../../core/text/decode-bytes.js';
import { Button } from '../../components/button.js';
import { Field } from '../../components/field.js';
import { Untrusted } from '../../components/untrusted.js';

/** What was pasted, or the file that was chosen instead. */
export type Source = string | File;

/** Far past what a server takes as one text, and short of what would stall the tab. */
const LARGEST_TEXT_MIB = 64;
const ZIP_GZIP_OR_TAR = /^(?:504b0[35]0[46]|1f8b08|.{514}7573746172(?:00|202000))/;

/** By its first bytes, since a `.skill` file is a zip. */
export async function isArchive(file: File): Promise<boolean> {
  const head = new Uint8Array(await file.slice(0, 265).arrayBuffer());
  return ZIP_GZIP_OR_TAR.test(Array.from(head, (byte) => byte.toString(16).padStart(2, '0')).join(''));
}

export async function textOf(source: Source): Promise<string> {
  if (typeof source === 'string') return source;
  if (await isArchive(source)) throw new Error(`${source.name} is an archive. Compare archives with svc diff.`);
  if (source.size > LARGEST_TEXT_MIB * 2 ** 20)
    throw new Error(`${source.name} is larger than ${LARGEST_TEXT_MIB} MiB.`);
  return decodeBytes(new Uint8Array(await source.arrayBuffer()));
}

interface SourceFieldProps {
  readonly label: string;
  /** What may be dropped, such as "a file". */
  readonly takes: string;
  readonly source: Source;
  onChange(source: Source): void;
}

export function SourceField({ label, takes, source, onChange }: SourceFieldProps) {
  const [over, setOver] = useState(false);
  const [refusal, setRefusal] = useState('');
  const picker = useRef<HTMLInputElement>(null);
  const choose = (chosen: Source) => {
    setRefusal('');
    onChange(chosen);
  };

  // A file that misses the field would be opened by the browser, and a hostile page would then run.
  useLayoutEffect(() => {
    const listening = new AbortController();
    const keep = (event: DragEvent) => {
      if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
    };
    addEventListener('dragover', keep, { signal: listening.signal });
    addEventListener('drop', keep, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  const drop = ({ dataTransfer }: DragEvent) => {
    setOver(false);
    const [file, ...others] = dataTransfer?.files ?? [];
    const folder = [...(dataTransfer?.items ?? [])].some((item) => item.webkitGetAsEntry()?.isDirectory);
    if (folder || others.length > 0) setRefusal(`Drop ${takes}: one, and not a folder.`);
    else if (file) choose(file);
  };
  return (
    <fieldset
      class={over ? 'drop stack over' : 'drop stack'}
      aria-label={`${label}: text or file`}
      onDragOver={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
    >
      {typeof source === 'string' ? (
        <Field label={label}>
          <textarea
            rows={12}
            required
            spellcheck={false}
            placeholder="Paste the text of a SKILL.md"
            value={source}
            onInput={(event) => choose(event.currentTarget.value)}
          />
        </Field>
      ) : (
        <p class="row">
          <strong>{label}</strong>
          <Untrusted text={source.name} code />
          <small>{source.size.toLocaleString()} bytes</small>
          <Button onClick={() => choose('')}>Remove</Button>
        </p>
      )}
      <p class="row">
        <Button onClick={() => picker.current?.click()}>Choose a file</Button>
        <small>or drop {takes} here</small>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ currentTarget }) => {
            if (currentTarget.files?.[0]) choose(currentTarget.files[0]);
            // So that the same file can be chosen again after an edit.
            currentTarget.value = '';
          }}
        />
      </p>
      {refusal && (
        <p class="failure" role="alert">
          {refusal}
        </p>
      )}
    </fieldset>
  );
}
