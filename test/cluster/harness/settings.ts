import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const RELEASES: Record<string, string> = {
  '1.30': '1.30.3',
  '1.31': '1.31.4',
  '1.32': '1.32.3',
  '1.33': '1.33.4',
  '1.34': '1.34.3',
};
/** Oldest first. The tests take the first and the last, unless they are told others. */
export const INSTALLABLE = Object.keys(RELEASES);
const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubectl'];

function folderSetting(name: string): string | undefined {
  const value = process.env[name];
  if (!value) return undefined;
  if (!existsSync(value)) throw new Error(`${name} names ${value}, which does not exist; correct it or unset it`);
  return resolve(value);
}

const ownBinaries = folderSetting('KUBE_TEST_BINARIES');

/** Where packages are installed. */
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'cdk8s-gpu-tenancy');

/** The folder of upstream CRDs, if there is one. */
export const CRD_FOLDER = folderSetting('KUBE_TEST_CRDS');

/** The minor versions of Kubernetes to test, oldest first. */
export const VERSIONS: readonly string[] = ownBinaries ? [versionIn(ownBinaries)] : chosenVersions();

/** The folder that holds this version's programs. Installs them when they are missing. */
export function binariesFor(version: string): string {
  if (ownBinaries) {
    if (version === VERSIONS[0]) return ownBinaries;
    throw new Error(`this test needs Kubernetes ${version}, but KUBE_TEST_BINARIES holds ${VERSIONS[0]}`);
  }
  const prefix = join(CACHE, `kubernetes-${releaseOf(version)}`);
  if (!isInstalled(prefix)) install(releaseOf(version), prefix);
  return join(prefix, 'bin');
}

export function releaseOf(version: string): string {
  if (!Object.hasOwn(RELEASES, version)) {
    throw new Error(
      `cannot install Kubernetes "${version}"; choose from ${Object.keys(RELEASES).join(', ')}, or set KUBE_TEST_BINARIES`,
    );
  }
  return RELEASES[version];
}

function chosenVersions(): string[] {
  const chosen = process.env.KUBE_TEST_VERSIONS?.match(/[^\s,]+/g) ?? [
    INSTALLABLE[0],
    INSTALLABLE[INSTALLABLE.length - 1],
  ];
  chosen.forEach(releaseOf);
  return [...new Set(chosen)].sort();
}

function missingFrom(folder: string): string[] {
  return PROGRAMS.filter((program) => !existsSync(join(folder, program)));
}

function isInstalled(prefix: string): boolean {
  return missingFrom(join(prefix, 'bin')).length === 0;
}

function versionIn(folder: string): string {
  const missing = missingFrom(folder);
  if (missing.length > 0) {
    throw new Error(`KUBE_TEST_BINARIES names ${folder}, which lacks ${missing.join(', ')}; add them or unset it`);
  }
  const banner = execFileSync(join(folder, 'kube-apiserver'), ['--version'], { encoding: 'utf8' });
  const minor = Number(/v1\.(\d+)/.exec(banner)?.[1]);
  if (!(minor >= 30)) {
    throw new Error(`KUBE_TEST_BINARIES holds "${banner.trim()}"; the tests need Kubernetes 1.30 or later`);
  }
  return `1.${minor}`;
}

function install(release: string, prefix: string): void {
  process.stderr.write(`Kubernetes ${release} is not in ${CACHE}; installing it from conda-forge.\n`);
  try {
    installInto(prefix, isInstalled, (folder) =>
      installConda(folder, [`kubernetes-server=${release}`, `kubernetes-client=${release}`, 'etcd']),
    );
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? 'micromamba is not on PATH; install it' : `${message}\nmend that`;
    throw new Error(
      `cannot install Kubernetes ${release}: ${cause}, or set KUBE_TEST_BINARIES to a folder with ${PROGRAMS.join(', ')}`,
    );
  }
}

export function installConda(prefix: string, packages: string[]): void {
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  execFileSync('micromamba', [...args, ...packages], { stdio: 'inherit' });
}

/** Fills a folder beside the final one and then renames it, so that an interrupted install never looks finished. */
export function installInto(
  prefix: string,
  isComplete: (prefix: string) => boolean,
  fill: (folder: string) => void,
): void {
  mkdirSync(CACHE, { recursive: true });
  const staging = mkdtempSync(join(CACHE, 'partial-'));
  try {
    fill(join(staging, 'env'));
    if (isComplete(prefix)) return; // Another run got there first.
    rmSync(prefix, { recursive: true, force: true });
    renameSync(join(staging, 'env'), prefix);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
