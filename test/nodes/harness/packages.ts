// What a node runs, from conda-forge's and Debian's packages.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildImages } from './images';
import { CACHE, installConda, installInto, releaseOf } from '../../cluster/harness/settings';

export const VERSION = '1.34';

/** The folder with `conda`, `debian` and `images.tar`. Installs them when they are missing. */
export function nodePackages(): string {
  const recipe = createHash('sha256')
    .update(readFileSync(__filename))
    .update(readFileSync(join(__dirname, 'images.ts')))
    .digest('hex');
  const prefix = join(CACHE, `node-${releaseOf(VERSION)}-${recipe.slice(0, 8)}`);
  if (!existsSync(prefix)) {
    process.stderr.write(`The nodes' programs are not in ${CACHE}; installing them from conda-forge and Debian.\n`);
    installInto(prefix, existsSync, (folder) => {
      installConda(join(folder, 'conda'), [`kubernetes-node=${releaseOf(VERSION)}`, 'runc', 'cni-plugins', 'jq']);
      unpackDebianPackages(join(folder, 'debian'));
      buildImages(join(folder, 'debian'), join(folder, 'images.tar'));
    });
  }
  return prefix;
}

/**
 * Unpacks instead of installing, and gives apt private state, so that the machine gains no service and its apt stays as
 * it is.
 */
function unpackDebianPackages(target: string): void {
  const suite = /^VERSION_CODENAME=(\w+)$/m.exec(readFileSync('/etc/os-release', 'utf8'))?.[1];
  const query = ['indextargets', '--no-release-info', '--format', '$(REPO_URI)', `Release: ${suite}`];
  const [mirror] = execFileSync('apt-get', query, { encoding: 'utf8' }).split('\n');
  if (!mirror) throw new Error(`apt has no source for ${suite}; add Debian's main archive`);

  const state = `${target}-apt`;
  for (const folder of ['lists/partial', 'cache', 'none']) mkdirSync(join(state, folder), { recursive: true });
  // Debian 12's containerd predates CDI. That of Debian 13, trixie, runs on either.
  const sources = [...new Set([suite, 'trixie'])].map(
    (name) => `deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} ${name} main\n`,
  );
  writeFileSync(join(state, 'sources.list'), sources.join(''));
  writeFileSync(
    join(state, 'apt.conf'),
    `
    Dir::Etc::sourcelist "${state}/sources.list";
    Dir::Etc::sourceparts "${state}/none";
    Dir::State::lists "${state}/lists";
    Dir::Cache "${state}/cache";
    Acquire::Languages "none";
    APT::Sandbox::User "root";
    #clear APT::Update::Pre-Invoke;
    #clear APT::Update::Post-Invoke;
    #clear APT::Update::Post-Invoke-Success;
  `.replace(/^ +/gm, ''),
  );
  const apt = (...args: string[]) =>
    execFileSync('apt-get', ['-qq', '-c', 'apt.conf', ...args], { cwd: state, stdio: 'inherit' });
  apt('update', '--error-on=any');
  apt('download', 'containerd/trixie', `busybox-static/${suite}`, `netcat-traditional/${suite}`);
  for (const file of readdirSync(state).filter((name) => name.endsWith('.deb'))) {
    execFileSync('dpkg', ['--extract', join(state, file), target]);
  }
  rmSync(state, { recursive: true });
}
