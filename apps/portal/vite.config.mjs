import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the portal works under any path prefix.
  base: './',
  // The API app replaces this with a fresh value in each answer.
  html: { cspNonce: 'PORTAL_NONCE' },
  resolve: { tsconfigPaths: true },
  build: {
    outDir: '../../dist/portal',
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'LICENSES.md' },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
