import { parseJson } from './files';

it.each([
  ['a comment', '{\n  "a": 1,\n  "b": // why\n  2\n}', "Unexpected token '/' at line 3"],
  ['a bare word', '{\r\n  "secret": hunter2\r\n}', "Unexpected token 'h' at line 2"],
  ['a last comma', '{\n  "a": 1,\n}', 'Expected double-quoted property name at line 3'],
  ['a cut-off file', '{\n  "a":', 'Unexpected end of JSON input at line 2'],
])('%s is placed by its line, and the text is not quoted', (_, text, cause) => {
  expect(() => parseJson(Buffer.from(text))).toThrow(new Error(`is not valid JSON: ${cause}`));
});

it('a broken text of any depth is refused with its cause', () => {
  expect(() => parseJson(Buffer.from('['.repeat(100_000)))).toThrow('is not valid JSON');
});
