import type { Api } from "../api/types";

export const CAUSES: Record<Api["Cause"], string> = {
  none: "No longer waiting",
  gates: "Held by scheduling gates",
  admission: "Being admitted",
  rejected: "Application was rejected",
  unsupported: "Needs an unsupported feature",
  paused: "Queue is paused",
  gang: "Gang is still forming",
  "gang-turn": "Another gang goes first",
  "pod-group": "Pod group is not ready",
  "queue-applications": "Queue is at its application limit",
  "user-applications": "User or group is at an application limit",
  "user-quota": "User or group is at a limit",
  "queue-quota": "Queue is at its maximum",
  "volume-claim": "Volume claim is not usable",
  "device-claim": "Resource claim is not usable",
  nodes: "No node fits",
  victims: "Preempted pods are leaving",
  placeholder: "Taking over from a placeholder",
  turn: "Next in line",
  volumes: "Volumes are being provisioned",
  devices: "Devices are being reserved",
  bind: "Being bound",
};

export function describeCause(cause: Api["Cause"]): string {
  return CAUSES[cause];
}

/** The server's phrases start in lower case. One that starts with a queue's or a pod's name is left alone. */
export function capitalised(phrase: string): string {
  return phrase.replace(/^(?!root\b)[a-z]+(?=[ ,:]|$)/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}
