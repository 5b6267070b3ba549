/** What leaving now would cost, as Chinese labels. */
export type Loss = { work: string[]; unsaved: string[] };

function list(labels: string[]): string {
  return [...new Set(labels)]
    .map((label) => {
      const count = labels.filter((other) => other === label).length;
      return count > 1 ? `${label}（${count} 项）` : label;
    })
    .join("、");
}

export function describeLoss({ work, unsaved }: Loss): string {
  const stopped = work.length > 0 ? `这些任务会停止：${list(work)}。` : "";
  return unsaved.length > 0 ? `${stopped}${list(unsaved)}还没有保存，退出后会丢失。` : stopped;
}
