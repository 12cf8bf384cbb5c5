import js from '@eslint/js';
import tseslint from 'typescript-eslint';
import { rules } from './scripts/import-rules.mjs';

// Imports flow one way: a library may use only those listed before it.
const libraries = [
  'client',
  'errors',
  'clock',
  'shares',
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
  'routing',
  'sender',
  'delivery-log',
];
const pure = libraries.slice(0, libraries.indexOf('settings'));
const apps = ['api', 'worker', 'fanout', 'delivery'];
// Likewise for the folders of one app or library.
const folderOrders = {
  'apps/api': [
    'http',
    'limits',
    'access',
    'idempotency',
    'ingest',
    'management',
    'sources',
    'refusals',
    'history',
    'jobs',
    'resend',
    'operations',
    'overview',
    'apply',
    'portal',
    'console',
    'compat',
  ],
  'apps/fanout': [
    'ports.ts',
    'fanout-metrics.ts',
    'intake',
    'routing',
    'recording',
    'collapsing',
    'turns',
  ],
  'apps/delivery': [
    'ports.ts',
    'metrics',
    'rules',
    'sharing',
    'intake',
    'recording',
    'sending',
    'scheduling',
    'handover',
  ],
  'apps/worker': ['tasks', 'projection', 'retention', 'scrubbing', 'recovery', 'jobs', 'notices'],
  'libs/delivery-log': ['tables', 'reading', 'resending', 'retention', 'writing', 'jobs'],
};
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

/** Matches a string or template whose text does. */
const text = (pattern) =>
  `:matches(Literal[value=${pattern}], TemplateElement[value.raw=${pattern}])`;

const opensTransaction = {
  selector: [
    'CallExpression[callee.property.name=/^(transactional|getKnex|persistAndFlush|removeAndFlush)$/]',
    'CallExpression[callee.property.name="begin"][callee.object.name="em"]',
    'CallExpression[callee.property.name="begin"][callee.object.callee.property.name="fork"]',
    'CallExpression[callee.property.name="connect"]:matches([callee.object.name="pool"], [callee.object.property.name="pool"])',
    text('/^\\s*(begin|start transaction)\\s*(;|$|isolation|transaction|read )/i'),
  ].join(', '),
  message: 'Open a transaction with Database.transaction.',
};
const queriesLog = {
  selector: text(
    '/\\b(from|into|update|join) (log_(cursors?|losses|events|recipients|bodies|deliveries|pauses|set_aside)|recoveries|recovery_items|notices)\\b/',
  ),
  message: "Only libs/delivery-log has SQL on the log's tables.",
};

const timing = ['setTimeout', 'setInterval', 'setImmediate', 'performance'];
const useClock = 'Use the Clock that is passed in.';

export default tseslint.config(
  { ignores: ['**/dist', '**/node_modules', '.hookjet', '**/*.generated.ts'] },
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
    plugins: { imports: { rules } },
    rules: {
      'no-restricted-syntax': ['error', opensTransaction, queriesLog],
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
  {
    files: ['libs/delivery-log/**/*.ts', 'libs/storage/src/migrations/*.ts'],
    rules: { 'no-restricted-syntax': ['error', opensTransaction] },
  },
  {
    // The simulation can replay a run only if time and chance come from the clock that it supplies.
    files: ['apps/{fanout,delivery}/src/**/*.ts', 'libs/{routing,sender}/src/**/*.ts'],
    ignores: ['**/*.spec.ts'],
    rules: {
      'no-restricted-globals': ['error', ...timing.map((name) => ({ name, message: useClock }))],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: useClock },
        { object: 'Math', property: 'random', message: useClock },
      ],
    },
  },
  {
    files: ['test/**/*.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        {
          property: 'waitForFunction',
          message: "The pages' security policy refuses it from its second try on. Use until.",
        },
      ],
    },
  },
  { files: ['libs/storage/src/transaction.ts'], rules: { 'no-restricted-syntax': 'off' } },
  Object.entries(folderOrders).map(([name, folders]) => ({
    files: [`${name}/src/**/*.ts`],
    ignores: ['**/*.spec.ts'],
    rules: {
      'imports/folder-order': ['error', { root: `${import.meta.dirname}/${name}/src`, folders }],
      'imports/no-cycle': 'error',
    },
  })),
  libraries.map((name, index) =>
    forbidImports(`libs/${name}`, [
      ...aliases([...libraries.slice(index), ...apps]),
      ...(pure.includes(name) ? ['@nestjs/*'] : []),
      ...(name === 'broker' ? [] : ['/nats']),
    ]),
  ),
  // Nest is an optional peer of the SDK, which only its subpaths may load.
  {
    ...forbidImports('libs/client', [...aliases([...libraries, ...apps]), '/nats']),
    files: ['libs/client/src/nest{,.spec}.ts', 'libs/client/src/grpc/*.ts'],
  },
  apps.map((name) => forbidImports(`apps/${name}`, [...aliases(apps), '/nats'])),
  forbidImports('apps/cli', ['/nats']),
);
