// What the signed-in user's server can do for them, and what it costs.

export { OpenServicesButton, useManagesServices } from "./OpenServicesButton";
export { ServerServices } from "./ServerServices";
export { useBalance } from "./useBalance";
