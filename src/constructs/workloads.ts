import { Construct, IConstruct } from 'constructs';
import { AppWorkloads } from './private/app-workloads';
import { ownKind } from './private/kind-input';
import type * as Engine from './private/workload-pass';
import { readManifests } from '../kube/files';
import { checked, fail, Given, oneOf, text } from '../model/input';
import { show } from '../util/data';

/** A custom resource that the library does not know. */
export interface CustomKind {
  /** Such as `example.com`. */
  readonly apiGroup: string;
  /** Such as `Trainer`. */
  readonly kind: string;
  /**
   * Where it keeps its pod templates, such as `/spec/workers/0/template`, or an empty list if it makes no pods. A `*`
   * stands for every item. A template has as many pods as the `replicas` beside it, or one.
   */
  readonly podTemplatePaths: string[];
}

/**
 * Settings for the workloads of an app, which synthesis checks as `gpu-tenancy check` does. What admission would refuse
 * is an error. What would only wait, or cannot be told, is a warning.
 */
export class Workloads {
  /** The settings, as seen from a construct of the app. */
  public static of(scope: IConstruct): Workloads {
    if (!Construct.isConstruct(scope)) {
      fail('Workloads.of', 'invalid-value', `the scope is ${show(scope)}; pass the app, or a construct in it`);
    }
    return new Workloads(scope);
  }

  private readonly where: string;

  private constructor(private readonly scope: IConstruct) {
    this.where = scope.node.path || 'the app';
  }

  /** Tells the whole app of a kind, so that it is placed and checked, or passed over without a warning. */
  public addKind(kind: CustomKind): void {
    AppWorkloads.of(this.scope).ownKinds.set(...ownKind(new Given(this.where, kind)));
  }

  /**
   * Tells the whole app of runtimes and presets that are on the cluster already, such as KServe's.
   * @param path a file or folder of manifests, which are read and not judged
   */
  public addInstalled(path: string): void {
    AppWorkloads.of(this.scope).installed.push(...readManifests([checked(this.where, 'the path', path, text)]));
  }

  /**
   * Accepts an error or a warning about the workloads under this scope, as `--ignore` does for the command.
   * @param id the id at the end of the message
   * @param reason why it is acceptable
   */
  public acknowledge(id: string, reason: string): void {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- an app without workloads never loads it
    const { CHECK_FINDINGS } = require('./private/workload-pass') as typeof Engine;
    checked(this.where, 'the id', id, oneOf(Object.keys(CHECK_FINDINGS)));
    checked(this.where, 'the reason', reason, text);
    const { acknowledged } = AppWorkloads.of(this.scope);
    acknowledged.set(this.scope, new Set(acknowledged.get(this.scope)).add(id));
  }
}
