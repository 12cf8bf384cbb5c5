import js from '@eslint/js';
import tseslint from 'typescript-eslint';

// Imports flow one way: a library may use only those listed before it.
const libraries = [
  'client',
  'errors',
  'text',
  'records',
  'secrets',
  'profiles',
  'payload',
  'signing',
  'policy',
  'settings',
  'telemetry',
  'egress',
  'broker',
  'storage',
  'directory',
];
const pure = libraries.slice(0, libraries.indexOf('settings'));
const apps = ['api', 'fanout', 'delivery'];
const aliases = (names) => names.map((name) => `@hookjet/${name}`);

const forbidImports = (folder, forbidden) => ({
  files: [`${folder}/**/*.ts`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { group: ['@hookjet/*/*', '**/libs/**', '**/apps/**'], message: 'Use its index.' },
          { group: forbidden, message: 'This import goes against the layering.' },
        ],
      },
    ],
  },
});

export default tseslint.config(
  { ignores: ['**/dist', '**/node_modules', '.hookjet'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.{js,mjs,cjs}'],
    // Plain scripts run on Node, which reports an undefined name itself.
    rules: { 'no-undef': 'off', '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['{apps,libs}/*/src/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      'no-restricted-properties': [
        'error',
        {
          object: 'URL',
          property: 'canParse',
          message:
            'Once optimised, Node 20 has it refuse hosts such as bücher.test. Use URL.parse.',
        },
      ],
    },
  },
  libraries.map((name, index) =>
    forbidImports(`libs/${name}`, [
      ...aliases([...libraries.slice(index), ...apps]),
      ...(pure.includes(name) ? ['@nestjs/*'] : []),
      ...(name === 'broker' ? [] : ['/nats']),
    ]),
  ),
  apps.map((name) => forbidImports(`apps/${name}`, [...aliases(apps), '/nats'])),
  forbidImports('apps/cli', ['/nats']),
);
