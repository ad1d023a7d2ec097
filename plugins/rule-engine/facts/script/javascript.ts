import { parser } from '@lezer/javascript';
import { interpolate, parseWithin, type Syntax, splitAt, stringTerm, syntaxOf } from './syntax.js';
import { block, declare, type FunctionTerm, NOTHING, type Term, text } from './term.js';

const typescript = parser.configure({ dialect: 'ts' });
const KEYWORD =
  /^(?:(?!this$)[a-z]+|[:,]|\w+Op|Equals|Spread|Arrow|Star|Optional|Privacy|Interpolation(?:Start|End)|\w*Type(?:Name)?)$/;

export function lowerJavaScript(source: string): Term {
  const wordOf = (node: Syntax | undefined) => (node ? source.slice(node.start, node.end) : '');
  const operandsOf = (nodes: readonly Syntax[]) => nodes.filter((node) => !KEYWORD.test(node.name)).map(lower);
  const name = (node: Syntax, word = wordOf(node)): Term => ({
    is: 'name',
    name: word,
    start: node.start,
    end: node.end,
  });
  const member = (object: Term, key: Term, { start, end }: Syntax): Term => ({ is: 'member', object, key, start, end });
  const child = (node: Syntax, kind: RegExp) => node.children.find((candidate) => kind.test(candidate.name));

  function fn(node: Syntax, method?: string): FunctionTerm {
    const params = splitAt(child(node, /^ParamList$/)?.children ?? [], ',')
      .map(operandsOf)
      .map(([target = NOTHING, fallback]) => ({ target, fallback }));
    const last = node.children.at(-1);
    const body = last ? lower(last) : NOTHING;
    return { is: 'function', method, params, body: last?.name === 'Block' ? body : { is: 'return', value: body } };
  }

  /** A property of an object, or of a pattern that takes one apart. */
  function property(node: Syntax): readonly [Term | null, Term] {
    const [first] = node.children;
    const [key = NOTHING, value] = operandsOf(node.children);
    if (child(node, /^ParamList$/)) return [key, fn(node, key.is === 'text' ? key.text : undefined)];
    if (!first || first.name === 'Spread') return [null, key];
    return value && child(node, /^:$/) ? [key, value] : [text(wordOf(first)), name(first)];
  }

  function imports(node: Syntax): Term {
    const module: Term = { is: 'module', name: wordOf(child(node, /^String$/)).slice(1, -1) };
    const whole = node.children
      .filter((part) => part.name === 'VariableDefinition')
      .map((part) => declare(name(part), module));
    const parts = splitAt(child(node, /^ImportGroup$/)?.children ?? [], ',').map((group) =>
      declare(name(group.at(-1) ?? node), member(module, text(wordOf(group[0])), node)),
    );
    return block([...whole, ...parts]);
  }

  function classOf(node: Syntax): Term {
    const owner = wordOf(child(node, /^VariableDefinition$/));
    return block(
      (child(node, /^ClassBody$/)?.children ?? []).map((part) => {
        const key = wordOf(child(part, /PropertyDefinition$/));
        if (part.name === 'MethodDeclaration') return fn(part, key === 'constructor' ? owner : key);
        return declare(member(name(part, 'self'), text(key), part), operandsOf(part.children)[1] ?? NOTHING);
      }),
    );
  }

  function binary(node: Syntax): Term {
    const [left = NOTHING, right = NOTHING] = operandsOf(node.children);
    const operator = node.children[1];
    if (wordOf(operator) === '+') return { is: 'join', parts: [left, right] };
    if (operator?.name === 'LogicOp')
      return wordOf(operator) === '&&' ? block([left, right]) : { is: 'either', options: [left, right] };
    if (/^(?:as|satisfies)$/.test(wordOf(operator))) return left;
    return operator?.name.match(/^(?:Arith|Bit)Op$/)
      ? { is: 'mixed', operands: [left, right] }
      : block([left, right, NOTHING]);
  }

  function lower(node: Syntax): Term {
    const { children, start, end } = node;
    switch (node.name) {
      case 'VariableName':
      case 'VariableDefinition':
        return name(node);
      case 'this':
        return name(node, 'self');
      case 'Number':
      case 'PropertyName':
      case 'PropertyDefinition':
      case 'PrivatePropertyName':
        return text(wordOf(node));
      case 'String':
        return stringTerm(source.slice(start + 1, end - 1));
      case 'TemplateString': {
        const holes = children.filter((part) => part.name === 'Interpolation');
        return interpolate(source, start + 1, end - 1, holes, lower);
      }
      case 'MemberExpression': {
        const [object = NOTHING, key = NOTHING] = operandsOf(children);
        return member(object, key, node);
      }
      case 'DynamicImport':
        return { is: 'call', callee: name(node, 'require'), args: operandsOf(children), named: [], start, end };
      case 'CallExpression':
      case 'NewExpression':
      case 'TaggedTemplateExpression': {
        const list = child(node, /^ArgList$/);
        const [callee = NOTHING, ...template] = operandsOf(children.filter((part) => part !== list));
        return { is: 'call', callee, args: list ? operandsOf(list.children) : template, named: [], start, end };
      }
      case 'BinaryExpression':
        return binary(node);
      case 'ConditionalExpression': {
        const [test = NOTHING, ...options] = operandsOf(children);
        return block([test, { is: 'either', options }]);
      }
      case 'ArrayExpression':
      case 'ArrayPattern':
        return { is: 'list', items: operandsOf(children) };
      case 'ObjectExpression':
      case 'ObjectPattern':
        return { is: 'record', fields: children.filter((part) => part.name.endsWith('Property')).map(property) };
      case 'ArrowFunction':
      case 'FunctionExpression':
        return fn(node);
      case 'FunctionDeclaration':
        return declare(name(child(node, /^VariableDefinition$/) ?? node), fn(node));
      case 'ClassDeclaration':
      case 'ClassExpression':
        return classOf(node);
      case 'ImportDeclaration':
        return imports(node);
      case 'VariableDeclaration':
        return block(
          splitAt(children, ',')
            .map(operandsOf)
            .map(([target = NOTHING, value = NOTHING]) => declare(target, value)),
        );
      case 'AssignmentExpression': {
        const [target = NOTHING, value = NOTHING] = operandsOf(children);
        const updates = child(node, /^UpdateOp$/) !== undefined;
        return {
          is: 'assign',
          target,
          value: updates ? { is: 'join', parts: [target, value] } : value,
          declares: false,
        };
      }
      case 'ForOfSpec':
      case 'ForInSpec': {
        const [target = NOTHING, collection = NOTHING] = operandsOf(children);
        return declare(target, { is: 'element', of: collection });
      }
      case 'ReturnStatement':
        return { is: 'return', value: operandsOf(children)[0] ?? NOTHING };
      case 'UnaryExpression':
        return block([...operandsOf(children), NOTHING]);
      case 'InterfaceDeclaration':
      case 'TypeAliasDeclaration':
        return NOTHING;
      case 'Script':
      case 'Block': {
        // A function may be called above the line that declares it.
        const declares = (part: Syntax) =>
          part.name === 'FunctionDeclaration' || child(part, /^FunctionDeclaration$/) !== undefined;
        return block(operandsOf([...children.filter(declares), ...children.filter((part) => !declares(part))]));
      }
      default:
        return block(operandsOf(children), /^(?:If|Try|Switch)Statement$/.test(node.name));
    }
  }

  return lower(syntaxOf(parseWithin(typescript, source)));
}
