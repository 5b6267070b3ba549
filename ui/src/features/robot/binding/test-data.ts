import type { RobotAddress } from "../../../host";

export const OURS = "http://school.test:8601/xiaozhi/ota/";
export const OPEN: RobotAddress = {
  otaUrl: OURS,
  isEmbedded: true,
  isListening: true,
  canListen: true,
  otherUrls: [],
  changedFrom: null,
  problem: null,
  warning: null,
};
