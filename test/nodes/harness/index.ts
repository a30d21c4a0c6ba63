export { withFirewall } from './firewall';
export { IMAGES } from './images';
export { startNode, startPlaneForNodes } from './node';
export type { RealNode, RealNodeSpec } from './node';
