// The images that every node has. Nothing can be pulled.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

export const IMAGES = {
  pause: 'pause:1',
  /** Debian's BusyBox as it is: its `nc` has no `-z`. */
  plainBusybox: 'plain-busybox:1',
  /** The same with a working `nc`, under the name that `verify` uses by default. */
  busybox: 'busybox:1.36',
};

const output = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8' }).trim();

/** Writes all the images to one archive, in the format of `docker save`. */
export function buildImages(debian: string, archive: string): void {
  const work = `${archive}.work`;
  const root = join(work, 'root');
  // Debian's release decides between the two folders.
  const unpacked = (name: string) => ['bin', 'usr/bin'].map((folder) => join(debian, folder, name)).find(existsSync)!;
  const copy = (source: string, path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    rmSync(join(root, path), { force: true });
    copyFileSync(source, join(root, path));
  };
  const manifest: object[] = [];
  const snapshot = (name: string, command: string[]) => {
    const [layer, config] = [`${manifest.length}.tar`, `${manifest.length}.json`];
    execFileSync('tar', ['--create', '--mode=a+rX', '--file', join(work, layer), '--directory', root, '.']);
    writeFileSync(
      join(work, config),
      JSON.stringify({
        architecture: output('dpkg', '--print-architecture'),
        os: 'linux',
        config: { Env: ['PATH=/bin'], Cmd: command },
        rootfs: {
          type: 'layers',
          diff_ids: [
            `sha256:${createHash('sha256')
              .update(readFileSync(join(work, layer)))
              .digest('hex')}`,
          ],
        },
      }),
    );
    manifest.push({ Config: config, RepoTags: [name], Layers: [layer] });
  };

  copy(unpacked('busybox'), 'bin/busybox');
  for (const applet of output(unpacked('busybox'), '--list')
    .split('\n')
    .filter((name) => name !== 'busybox')) {
    symlinkSync('busybox', join(root, 'bin', applet));
  }
  mkdirSync(join(root, 'tmp'));
  chmodSync(join(root, 'tmp'), 0o1777);
  snapshot(IMAGES.pause, ['sleep', '2147483647']);
  snapshot(IMAGES.plainBusybox, ['sh']);

  // This BusyBox's shell prefers its own applets to PATH, so it is replaced too.
  for (const [source, path] of [
    [unpacked('nc.traditional'), 'bin/nc'],
    ['/bin/dash', 'bin/sh'],
  ]) {
    copy(source, path);
    for (const library of output('ldd', source).match(/\/\S+/g) ?? []) copy(library, library);
  }
  snapshot(IMAGES.busybox, ['sh']);

  writeFileSync(join(work, 'manifest.json'), JSON.stringify(manifest));
  execFileSync('tar', ['--create', '--exclude=./root', '--file', archive, '--directory', work, '.']);
  rmSync(work, { recursive: true });
}
