import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { toHostError } from "../errors";
import type { Ability, HostError, Services } from "../host/bindings";
import type { ServicesApi } from "./api";

const queryKey = ["services.overview"];

/** The server remembers how a test ended, but not the vendor's own words. */
type TestState = "running" | HostError | undefined;

export type Manager = {
  api: ServicesApi;
  query: UseQueryResult<Services>;
  /** Shows what a change answered with. */
  show: (services: Services) => void;
  /** The same for a saved vendor, whose key is then tried, so that a wrong one shows at once. */
  showAndTest: (services: Services, vendorId: string) => void;
  test: (ability: Ability, model: string) => Promise<void>;
  testOf: (ability: Ability, model: string) => TestState;
};

export function useServices(api: ServicesApi): Manager {
  const queries = useQueryClient();
  const query = useQuery({ queryKey, queryFn: () => api.overview(), gcTime: 0 });
  const [tests, setTests] = useState<Record<string, TestState>>({});

  function show(services: Services): void {
    // An overview that was asked for before the change may still be on its way.
    queries.cancelQueries({ queryKey });
    queries.setQueryData(queryKey, services);
    setTests((all) =>
      Object.fromEntries(Object.entries(all).filter(([, state]) => state === "running")),
    );
  }

  async function test(ability: Ability, model: string): Promise<void> {
    const note = (state: TestState) =>
      setTests((all) => ({ ...all, [`${ability}/${model}`]: state }));
    note("running");
    const failure = await api.test(ability, model).then(() => undefined, toHostError);
    await queries.invalidateQueries({ queryKey });
    note(failure);
  }

  return {
    api,
    query,
    show,
    showAndTest(services, vendorId) {
      show(services);
      for (const { status, models } of services.slots) {
        const first = models.find(({ picked }) => picked.vendorId === vendorId);
        if (first) return void test(status.ability, first.picked.model);
      }
    },
    test,
    testOf: (ability, model) => tests[`${ability}/${model}`],
  };
}
