/** What would be invisible, or would move or break the text around it. */
const UNSEEN = /((?:(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])+)/u;

const escaped = (text: string) => [...text].map((one) => `\\u{${one.codePointAt(0)?.toString(16)}}`).join('');

/** Text that someone else wrote. It cannot hide, reorder its neighbours or widen the page. */
export function Untrusted({ text, code }: { text: string; code?: boolean }) {
  return (
    <bdi class={code ? 'untrusted code' : 'untrusted'} dir="ltr">
      {text.split(UNSEEN).map((part, index) => (index % 2 === 0 ? part : <span class="escape">{escaped(part)}</span>))}
    </bdi>
  );
}
