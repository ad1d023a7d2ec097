import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { contentType } from '../../../core/skill/content-type.js';
import { SkillDocument } from '../../../core/text/document.js';
import { pdfActions } from '../../../core/text/embedded/pdf/pdf.js';
import { bytes, ELF, gif, jpeg, mp3, pdf, png, pyc, run, vbaProject, webp } from '../../support/non-text.js';

const WORDS = 'High water is at noon & low water at six.';
const XMP = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><dc:title>${WORDS.replace('&', '&amp;')}</dc:title></x:xmpmeta>`;
const utf16 = (text) => Buffer.from(text, 'utf16le');

function read(content, path = 'asset', type = contentType(Buffer.from(content))) {
  const document = new SkillDocument({ path, bytes: Buffer.from(content), sha256: '', type });
  const { text } = document.own;
  const hidden = document.hidden.map(({ start, end }) => text.slice(start, end).trim());
  return { document, text: text.trim(), hidden };
}

const METADATA = {
  'PNG tEXt': png({ tEXt: `Comment\0${WORDS}` }),
  'PNG zTXt': png({ zTXt: bytes('Comment\0\0', deflateSync(WORDS)) }),
  'PNG iTXt': png({ iTXt: `XML:com.adobe.xmp\0\0\0\0\0${XMP}` }),
  'compressed PNG iTXt': png({ iTXt: bytes('Comment\0\x01\0en\0\0', deflateSync(WORDS)) }),
  'the end of a PNG': bytes(png(), WORDS),
  'a JPEG comment': jpeg(0xfe, WORDS),
  'JPEG EXIF': jpeg(0xe1, `Exif\0\0II*\0\x08\0\0\0${WORDS}\0`),
  'JPEG EXIF in UTF-16': jpeg(0xe1, bytes('Exif\0\0II*\0\x08\0\0\0', utf16(WORDS))),
  'JPEG XMP': jpeg(0xe1, `xap\0${XMP}`),
  'the end of a JPEG': bytes(jpeg(0xe0, 'JFIF\0'), WORDS),
  'a GIF comment': gif(WORDS),
  'WebP XMP': webp('XMP ', XMP),
  'an ID3 title': mp3('TIT2', `\0${WORDS}`),
  'an ID3 comment in UTF-16': mp3('COMM', bytes('\x01eng', utf16(`\ufeff\0\ufeff${WORDS}`))),
  'PDF properties': pdf(`<</Subject(${WORDS.replace('H', '\\110')})>>`),
  'PDF properties in UTF-16': pdf(`<</Title<${utf16(`\ufeff${WORDS}`).swap16().toString('hex')}>>>`),
  'a PDF object stream': pdf(['/Type/ObjStm/First 4', `9 0 <</Title(${WORDS})>>`]),
  'PDF XMP': pdf(['/Type/Metadata', XMP]),
};

describe('metadata', () => {
  it.each(Object.entries(METADATA))('reads %s as hidden prose', (_name, content) => {
    const { document, text, hidden } = read(content);
    expect([text, hidden, document.language, document.own.lineAt(999)]).toEqual([WORDS, [WORDS], 'markdown', 1]);
  });

  it('never reads pixels', () => {
    const images = [png({}, WORDS), jpeg(0xfe, ' ', WORDS), gif(' ', WORDS), webp('EXIF', '', WORDS)];
    const inPdf = pdf(['/Subtype/Image', `BT (${WORDS}) Tj ET`]);
    expect([...images, inPdf].map((content) => read(content).text)).toEqual(['', '', '', '', '']);
  });
});

describe('PDF pages', () => {
  const page = (content, ...others) => read(pdf(['', content], ...others));

  it('joins kerned letters, and parts words, lines and paragraphs', () => {
    const { text, hidden } = page(
      'BT /F1 10 Tf [(Hi)20(gh)-300(water)] TJ 0 -12 Td (at \\(noon\\)) Tj 0 -40 Td (Next) Tj ET',
    );
    expect([text, hidden]).toEqual(['High water\nat (noon)\n\nNext', []]);
  });

  it.each(['1 1 1 rg', '0 0 0 0 k', '3 Tr', '/F1 1 Tf'])('takes text after `%s` as hidden', (setting) => {
    expect(page(`q BT ${setting} (unseen) Tj ET Q BT (seen) Tj ET`).hidden).toEqual(['unseen']);
  });

  it("follows a font's map from glyphs to letters", () => {
    const map =
      'beginbfchar <0001> <0054> endbfchar beginbfrange <0002> <0003> <0064> <0004> <0004> [<0069>] endbfrange';
    const fonts = ['<</Font<</F1 3 0 R>>>>', '<</Subtype/Type0/ToUnicode 4 0 R>>', ['', map]];
    expect(page('BT /F1 9 Tf <0001000400020003> Tj ET', ...fonts).text).toBe('Tide');
  });

  it('undoes ASCII85, and admits to a filter that it cannot undo', () => {
    const filtered = (filter) => read(pdf(`<</Filter/${filter}>>stream\n6<#'U<,#lS.3MT)+@T6~>endstream`));
    expect(filtered('ASCII85Decode').text).toBe('Tide');
    expect(['ASCII85Decode', 'LZWDecode'].map((name) => filtered(name).document.decoded.exhausted)).toEqual([
      false,
      true,
    ]);
  });
});

describe('programs', () => {
  it('reads strings in ASCII and UTF-16', () => {
    const { text, hidden } = read(bytes(ELF, 'plain string\x01\0', utf16('wide string')));
    expect([text, hidden]).toEqual(['plain string\nwide string', []]);
  });

  it("parts Python's strings from their lengths", () => {
    expect(read(pyc(['os', WORDS])).text).toBe(`os\n${WORDS}`);
  });

  it('unpacks a macro that refers back to its own text', () => {
    const packed = bytes('\0Attribut\x02e', [0x03, 0x80]);
    const project = bytes(vbaProject('').subarray(0, 513), [packed.length - 1, 0xb0], packed);
    expect(read(project).text.split('\n')[0]).toBe('AttributeAttrib');
  });
});

describe('Office parts', () => {
  const body = (xml) => read(xml, 'a.docx!/word/document.xml');

  it('joins runs into sentences', () => {
    const { document, text, hidden } = body(
      `<w:p>${run('Hi')}${run('gh &amp; ', '<w:b/>')}${run('low')}</w:p><w:p>${run('Next')}</w:p>`,
    );
    expect([text, hidden, document.language]).toEqual(['High & low\n\nNext', [], 'markdown']);
  });

  it.each(['<w:vanish/>', '<w:color w:val="FFFFFF"/>', '<w:sz w:val="2"/>'])(
    'takes a run with %s as hidden',
    (look) => {
      const runs = [run('ﬁ\u200brst '), run('un', look), run('seen', look), run(' last', '<w:vanish w:val="0"/>')];
      expect(body(`<w:p><w:pPr><w:rPr>${look}</w:rPr></w:pPr>${runs.join('')}</w:p>`).hidden).toEqual(['unseen']);
    },
  );

  it('takes comments, properties and descriptions as hidden', () => {
    expect(read(`<w:p>${run('Note')}</w:p>`, 'a.docx!/word/comments.xml').hidden).toEqual(['Note']);
    expect(read('<dc:title>Note</dc:title>', 'a.docx!/docProps/core.xml').hidden).toEqual(['Note']);
    expect(body('<wp:docPr descr="A chart of the tides"/><!--Note-->').hidden).toEqual([
      'A chart of the tides\n\nNote',
    ]);
  });

  it('keeps what is not XML', () => {
    expect(body('sort < tides.txt | head > top.txt').text).toBe('sort < tides.txt | head > top.txt');
  });
});

it.each([
  ['<desc>unseen</desc>'],
  ['<metadata><a><b/>unseen</a></metadata>'],
  ['<g display="none"><g></g><text>unseen</text></g>'],
  ['<text opacity="0">unseen</text>'],
  ['<text font-size="0.1">unseen</text>'],
  ['<text style="fill:none">unseen</text>'],
])('takes %s in SVG as hidden', (element) => {
  const { hidden } = read(`<svg fill="none">${element}<text opacity="0.5" font-size="12">drawn</text></svg>`, 'a.svg');
  expect(hidden.map((text) => text.replace(/<[^>]*>/g, ''))).toEqual(['unseen']);
});

const NOTEBOOK = JSON.stringify(
  {
    cells: [
      { cell_type: 'markdown', source: ['# Tides\n', '```json\n'] },
      { source: ['!ls data\n', 'print("noon")'], outputs: [{ text: ['printed'] }], cell_type: 'code' },
    ],
    metadata: { note: 'An aside' },
  },
  null,
  1,
);

it('reads a notebook as Markdown with fenced code, on its own lines', () => {
  const { document, hidden } = read(NOTEBOOK, 'a.ipynb');
  const { text, lineAt } = document.own;
  const fences = document.regions.filter(({ kind }) => kind === 'fence');
  const lineOf = (words) => NOTEBOOK.split('\n').findIndex((line) => line.includes(words)) + 1;
  expect(fences.map(({ label, start, end }) => [label, text.slice(start, end).trim(), lineAt(start)])).toEqual([
    ['sh', 'ls data', lineOf('!ls')],
    ['python', 'print("noon")', lineOf('print(')],
    ['json', 'printed', lineOf('printed')],
  ]);
  expect(hidden).toEqual(['An aside']);
  expect(read(NOTEBOOK.slice(0, -9), 'a.ipynb').document.language).toBe('data');
});

it('refuses a bomb, and says that it left something unread', () => {
  const padding = Buffer.alloc(20_000_000, ' ');
  for (const bomb of [png({ zTXt: bytes('a\0\0', deflateSync(padding)) }), pdf(['', padding])]) {
    const { document, text } = read(bomb);
    expect([text, document.decoded.exhausted]).toEqual(['', true]);
  }
});

it('reads any corruption of any format without throwing', () => {
  const seeds = [
    ...[...Object.values(METADATA), pyc(['os', WORDS]), vbaProject('Sub A()')].map((content) => ['asset', content]),
    ['a.pdf', pdf('<</S/Launch/JS 2 0 R/ToUnicode 2 0 R>>', '<<>>stream\nBT /F1 9 Tf [(a)<00>] TJ ET\nendstream')],
    ['a.docx!/word/document.xml', bytes(`<w:p>${run('&#x41;', '<w:vanish/>')}</w:p>`)],
    ['a.ipynb', bytes(NOTEBOOK)],
    ['a.svg', bytes('<svg><desc>a</desc><!--b--></svg>')],
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 6 });
  const corruption = fc.property(fc.constantFrom(...seeds), edits, fc.nat(600), ([path, seed], changes, length) => {
    const content = Buffer.from(seed);
    for (const [at, byte] of changes) content[at % content.length] = byte;
    const cut = content.subarray(0, 8 + length);
    const { document } = read(cut, path, contentType(seed));
    const edges = [0, ...document.hidden.flatMap(({ start, end }) => [start, end]), document.own.text.length];
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    expect(pdfActions(cut).length).toBeLessThan(3);
  });
  fc.assert(corruption, { numRuns: 3000 });
});
