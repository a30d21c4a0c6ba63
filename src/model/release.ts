/** This version of the library. The cluster's record names it. */
export const RELEASE = '0.3.0';
