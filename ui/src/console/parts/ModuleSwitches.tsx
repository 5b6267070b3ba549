import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Row, Rows, Segmented } from "../../design";
import { moduleIds, moduleNames } from "../../features/shell/modules";
import { api } from "../client";
import { useSchool } from "../shell/school";
import { inheritedSwitch, type Switches, serverSwitches } from "./inherited";

type ModuleSwitchesProps = {
  value: Switches;
  onValueChange: (value: Switches) => void;
  /** For a person: their class's. */
  ofClass?: Switches;
};

const states = { inherit: undefined, open: true, closed: false };

export function ModuleSwitches({
  value,
  onValueChange,
  ofClass = {},
}: ModuleSwitchesProps): ReactNode {
  const { me, classes } = useSchool();
  const self = useQuery({ queryKey: ["person", me.id], queryFn: () => api.person(me.id) });
  const ofServer = serverSwitches(self.data, classes);
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium text-sm">可以使用的模块</legend>
      <Rows>
        {moduleIds.map((module) => (
          <Row key={module} label={moduleNames[module].subject}>
            <Segmented
              label={moduleNames[module].subject}
              className="-my-1 w-68 *:first:min-w-34"
              options={[
                { value: "inherit", label: inheritedSwitch(module, ofClass, ofServer) },
                { value: "open", label: "开通" },
                { value: "closed", label: "关闭" },
              ]}
              value={value[module] === undefined ? "inherit" : value[module] ? "open" : "closed"}
              onValueChange={(state) => onValueChange({ ...value, [module]: states[state] })}
            />
          </Row>
        ))}
      </Rows>
    </fieldset>
  );
}

export function closedModules(switches: Switches): string {
  const closed = moduleIds.filter((module) => switches[module] === false);
  return closed.map((module) => moduleNames[module].subject).join("、");
}
