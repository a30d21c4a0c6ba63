// What the declaration tells of the labels on a pool's nodes.
import { cardInName, cardOfMachine, mayBe, NamedCard } from '../hardware/card-names';
import { gpuOfProduct } from '../hardware/catalogue';
import { ifNvidia } from '../hardware/vendors';
import { meets } from '../kube/selectors';
import { LabelRequirement } from '../kube/shapes/common';
import { GKE_LABEL, knownLabels, productsOf } from '../model/discovered-labels';
import { hardwareRequirements, INSTANCE_TYPE } from '../model/karpenter';
import { nodeLabels } from '../model/membership';
import { poolLabelKey } from '../model/names';
import { ClusterSettings, PoolModel } from '../model/types';
import { DISCOVERED, settledLabels } from '../nvidia/discovery';
import { NVIDIA } from '../nvidia/names';

/** From worst to best. `likely` is not known either, but names the pool's own hardware. */
export const FITS = ['no', 'unknown', 'likely', 'yes'] as const;
export type Fit = (typeof FITS)[number];

/** Stands for the node's name, which `matchFields` selects. No label can have this key. */
export const NODE_NAME = 'the field metadata.name';

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'];

const MACHINE_KEY = /(instance-type|instance-family|sku-name)$/;
const CARD_KEY = /accelerator|gpu[.\-_/]?(product|name|type|model)$|(^|\/)gpu$|^gpu\.[^/]*\/(class|model)$/i;

/** Whether the label tells which card or machine a node is. */
export const describesHardware = (key: string): boolean => MACHINE_KEY.test(key) || CARD_KEY.test(key);

function cardNamedBy(key: string, value: string): NamedCard | undefined {
  if (MACHINE_KEY.test(key)) {
    return cardOfMachine(value);
  }
  return CARD_KEY.test(key) ? cardInName(value) : undefined;
}

/** The values of a label, each of which is on some node, or can be had from an autoscaler. Empty if it is on none. */
type Values = readonly string[];

/** Labels that the clouds write together. */
function impliedLabels(known: ReadonlyMap<string, Values>): Array<[string, Values]> {
  const only = (key: string): string | undefined => (known.get(key)?.length === 1 ? known.get(key)?.[0] : undefined);
  const provisioning = `${GKE_LABEL}provisioning`;
  const ways = ['spot', 'preemptible'];
  const way = only(provisioning) ?? ways.find((each) => only(GKE_LABEL + each) === 'true');
  const flags = ways.map((each): [string, Values] => [GKE_LABEL + each, each === way ? ['true'] : []]);
  const machines = known.get(INSTANCE_TYPE);
  return [
    ...(way ? [[provisioning, [way]] as [string, Values], ...flags] : []),
    ...(machines ? [['beta.kubernetes.io/instance-type', machines] as [string, Values]] : []),
  ];
}

export class PoolLabels {
  private readonly known: ReadonlyMap<string, Values>;
  /** Whether NVIDIA's discovery is certain to describe the nodes. */
  private readonly isDiscovered: boolean;

  constructor(
    private readonly settings: ClusterSettings,
    private readonly pool: PoolModel,
  ) {
    const { nodes, gpu } = pool;
    this.isDiscovered =
      settings.gpuStack === 'OPERATOR' &&
      settings.allocation !== 'DRA' &&
      Boolean(ifNvidia(gpu)) &&
      !pool.sandboxRuntimeClass;
    const declared = new Map<string, Values>([
      ['kubernetes.io/os', ['linux']],
      [poolLabelKey(settings), []],
      ...(gpu?.resource ? Object.values(DISCOVERED) : []).map((key): [string, Values] => [key, []]),
      ...(nodes.kind === 'karpenter' ? hardwareRequirements(pool, nodes) : []).map(
        ({ key, values }): [string, Values] => [key, values],
      ),
      ...('names' in nodes ? [[NODE_NAME, nodes.names] as [string, Values]] : []),
      ...Object.entries(knownLabels(settings, pool)).filter(([key]) => key !== DISCOVERED.product),
      ...Object.entries({ ...this.discoveredLabels(), ...nodeLabels(settings, pool) }).map(
        ([key, value]): [string, Values] => [key, [value]],
      ),
    ]);
    this.known = new Map([...impliedLabels(declared), ...declared]);
  }

  /** Whether a node of the pool meets all these requirements, which are on one key. */
  public fit(key: string, requirements: readonly LabelRequirement[]): Fit {
    const allows = (value: string | undefined): boolean =>
      requirements.every((requirement) => meets(value === undefined ? {} : { [key]: value }, { ...requirement, key }));
    const known = this.known.get(key);
    if (known) {
      return (known.length > 0 ? known.some(allows) : allows(undefined)) ? 'yes' : 'no';
    }
    if (requirements.some(({ operator = '' }) => !OPERATORS.includes(operator))) {
      return 'no';
    }
    const wanted = requirements.find(({ operator }) => operator === 'In');
    const values = wanted && (wanted.values ?? []).filter(allows);
    if (key === DISCOVERED.product && productsOf(this.settings, this.pool).length > 0) {
      return this.productFit(allows, values);
    }
    if (key === DISCOVERED.memory && this.pool.gpu?.memoryGb && this.pool.division.kind !== 'mig') {
      return this.memoryFit(allows, values);
    }
    if (values) {
      const answers = values.map((value) => this.isOwnHardware(key, value));
      return answers.includes(true) ? 'likely' : answers.includes(undefined) ? 'unknown' : 'no';
    }
    const shunsOthers = ({ operator, values: shunned = [] }: LabelRequirement): boolean =>
      operator === 'NotIn' && shunned.every((value) => this.isOwnHardware(key, value) === false);
    return requirements.every(shunsOthers) ? 'yes' : 'unknown';
  }

  /** What the nodes have instead, for a message. */
  public describe(key: string): string {
    const { gpu, gpusPerNode } = this.pool;
    const products = key === DISCOVERED.product ? this.currentProducts() : [];
    const values = this.known.get(key) ?? (products.length > 0 ? products : undefined);
    if (values) {
      return values.length > 0 ? `have ${values.slice(0, 4).join(' or ')} there` : 'lack that label';
    }
    return gpu ? `have ${gpusPerNode} ${gpu.name} each` : 'have no GPU';
  }

  private discoveredLabels(): Record<string, string> {
    const { division, gpusPerNode } = this.pool;
    const { [DISCOVERED.product]: _, ...settled } = settledLabels(division, '');
    const count = division.kind !== 'mig' && { [DISCOVERED.count]: String(gpusPerNode) };
    return this.isDiscovered ? { ...settled, ...count, [DISCOVERED.present]: 'true' } : {};
  }

  private isOwnHardware(key: string, value: string): boolean | undefined {
    const named = cardNamedBy(key, value);
    return named && mayBe(named, this.pool.gpu, this.pool.gpusPerNode);
  }

  /** Without the spellings of older drivers. */
  private currentProducts(): string[] {
    const products = productsOf(this.settings, this.pool);
    return products.filter((product) => !products.includes(NVIDIA.productPrefix + product));
  }

  /** A card has several products, such as its PCIe and its SXM form, and the declaration does not say which. */
  private productFit(allows: (value: string) => boolean, wanted: Values | undefined): Fit {
    const products = productsOf(this.settings, this.pool);
    if (this.isDiscovered && this.currentProducts().every(allows)) {
      return 'yes';
    }
    if (products.some(allows)) {
      return 'likely';
    }
    // The catalogue may lack a spelling. One that it has, with another suffix, is a division that the pool is not.
    const isUnlisted = (value: string): boolean =>
      !gpuOfProduct(value) && this.isOwnHardware(DISCOVERED.product, value) === true;
    return wanted?.some(isUnlisted) || (!wanted && !this.isDiscovered) ? 'unknown' : 'no';
  }

  /** The label has the usable MiB, which lie a little off the size in the card's name. */
  private memoryFit(allows: (value: string) => boolean, wanted: Values | undefined): Fit {
    const nominal = (this.pool.gpu?.memoryGb ?? 0) * 1024;
    const [least, most] = [Math.floor(nominal * 0.9), Math.ceil(nominal * 1.04)];
    if (wanted) {
      return wanted.some((value) => Number(value) >= least && Number(value) <= most) ? 'likely' : 'no';
    }
    const answers = [least, nominal, most].map(String).map(allows);
    if (!answers.includes(true)) {
      return 'no';
    }
    return this.isDiscovered && !answers.includes(false) ? 'yes' : 'likely';
  }
}
