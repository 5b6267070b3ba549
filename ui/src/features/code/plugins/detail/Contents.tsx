import { useQuery } from "@tanstack/react-query";
import { Blocks, CodeXml, type LucideIcon, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Dialog, Loaded, PackageContents, Section } from "../../../../design";
import { call } from "../../../../host";
import type { PluginFrom } from "../standing";

type ItemProps = { icon: LucideIcon; name: string; description: string };

function Item({ icon: Icon, name, description }: ItemProps): ReactNode {
  return (
    <li className="wrap-anywhere flex gap-2.5 text-sm">
      <Icon className="mt-0.5 size-4 text-ink-muted" />
      <div className="min-w-0">
        {name}
        <p className="line-clamp-2 text-ink-muted text-xs">{description}</p>
      </div>
    </li>
  );
}

function Installed({ pluginId }: { pluginId: string }): ReactNode {
  const contents = useQuery({
    queryKey: ["plugins.contents", pluginId],
    queryFn: () => call("plugins.contents", { pluginId }),
    // Another version may be installed by the next look.
    gcTime: 0,
  });
  return <Loaded query={contents}>{(data) => <PackageContents {...data} />}</Loaded>;
}

/** What a plugin gives an agent, and a way to read what is installed. */
export function Contents({ plugin }: { plugin: PluginFrom<"official" | "local"> }): ReactNode {
  const [reading, setReading] = useState(false);
  const isLocal = plugin.source === "local";
  const isInstalled = isLocal || plugin.installed !== null;
  const code = isLocal ? plugin.extensions : [];
  const tools = isLocal ? [] : plugin.tools;
  if (!isInstalled && plugin.skills.length + tools.length === 0) return null;

  const read = (
    <Button size="sm" onClick={() => setReading(true)}>
      查看内容
    </Button>
  );
  return (
    <Section title="包含的内容" action={isInstalled && read}>
      <ul className="flex flex-col gap-2.5">
        {plugin.skills.map(({ path, name, description }) => (
          <Item key={path} icon={Blocks} name={`技能：${name}`} description={description} />
        ))}
        {tools.map((tool) => (
          <Item key={tool} icon={Wrench} name={`工具：${tool}`} description="在服务器上运行。" />
        ))}
        {code.map((file) => (
          <Item
            key={file}
            icon={CodeXml}
            name={`扩展：${file}`}
            description="以你的身份在这台电脑上运行，能读写你的文件，也能读到模型密钥。"
          />
        ))}
      </ul>
      <Dialog size="lg" title={`${plugin.name}的内容`} open={reading} onOpenChange={setReading}>
        <Installed pluginId={plugin.id} />
      </Dialog>
    </Section>
  );
}
