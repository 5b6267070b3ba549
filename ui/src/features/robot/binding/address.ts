import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { call, type HostError, type RobotAddress } from "../../../host";

export const ADDRESS_KEY = ["robot.address"];

/** Runs a command that answers with the address, and shows that everywhere. */
export function useAddressCommand<Input = void>(
  command: (input: Input) => Promise<RobotAddress>,
): UseMutationResult<RobotAddress, HostError, Input> {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: command,
    async onSuccess(address) {
      await queries.cancelQueries({ queryKey: ADDRESS_KEY });
      queries.setQueryData(ADDRESS_KEY, address);
    },
  });
}

export function readAddress(): Promise<RobotAddress> {
  return call("robot.address", null);
}

export function setListening(on: boolean): Promise<RobotAddress> {
  return call("robot.setListening", { on });
}
