// Finds or installs what the tests need besides the two servers, which they fetch themselves.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { run } from './run.mjs';

const works = (file, ...args) => spawnSync(file, args, { stdio: 'ignore' }).status === 0;

const TOOLS = [
  {
    name: 'Chromium',
    // Debian also packages it without its windows, which runs the tests on less CPU.
    apt: [existsSync('/etc/dpkg/origins/ubuntu') ? 'chromium' : 'chromium-headless-shell'],
    brew: ['chromium'],
    isPresent: () =>
      ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'].some((name) =>
        works(name, '--version'),
      ) || ['Chromium', 'Google Chrome'].some((name) => existsSync(`/Applications/${name}.app`)),
  },
  {
    name: 'Python with cryptography',
    apt: ['python3', 'python3-cryptography'],
    brew: ['python3', 'cryptography'],
    isPresent: () =>
      ['python3', '/usr/bin/python3'].some((name) => works(name, '-c', 'import cryptography')),
  },
  {
    name: 'psql',
    apt: ['postgresql-client'],
    brew: ['postgresql'],
    isPresent: () => works('psql', '--version'),
  },
  {
    name: 'PgBouncer',
    apt: ['pgbouncer'],
    brew: ['pgbouncer'],
    isPresent: () => ['pgbouncer', '/usr/sbin/pgbouncer'].some((name) => works(name, '--version')),
  },
  {
    name: 'strace',
    apt: ['strace'],
    brew: [],
    // Only the slow tests use it, and they need Linux.
    isPresent: () => process.platform !== 'linux' || works('strace', '--version'),
  },
];

const missing = TOOLS.filter((tool) => !tool.isPresent());
if (missing.length > 0) {
  const names = missing.map((tool) => tool.name).join(' and ');
  const install = [
    'install',
    '-y',
    '--no-install-recommends',
    ...missing.flatMap(({ apt }) => apt),
  ];
  if (process.getuid() === 0 && works('apt-get', '--version')) {
    process.env.DEBIAN_FRONTEND = 'noninteractive';
    // One broken third-party source fails the update; if ours is missing, the install says so.
    works('apt-get', 'update');
    run(`Installing ${names} with apt, for the tests`, 'apt-get', install);
  } else if (works('brew', '--version')) {
    const formulas = missing.flatMap(({ brew }) => brew);
    run(`Installing ${names} with Homebrew, for the tests`, 'brew', ['install', ...formulas]);
  } else {
    console.error(`The tests need ${names}. Run: sudo apt-get ${install.join(' ')}`);
    process.exit(1);
  }
}
