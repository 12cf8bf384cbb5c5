import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the pages work under any path prefix.
  base: './',
  // The API app replaces this with a fresh value in each answer.
  html: { cspNonce: 'PORTAL_NONCE' },
  resolve: { tsconfigPaths: true },
  build: {
    outDir: '../../dist/portal',
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'LICENSES.md' },
    rolldownOptions: {
      // Two pages that share a chunk, so that customers load none of the console's screens.
      input: ['index.html', 'console.html'].map((page) => `${import.meta.dirname}/${page}`),
      output: { chunkFileNames: 'assets/shared-[hash].js' },
      checks: { moduleLevelDirective: false },
    },
  },
});
