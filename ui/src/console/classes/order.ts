const collator = new Intl.Collator("zh-CN", { numeric: true });

function digit(numeral: string | undefined): number {
  return numeral ? "一二三四五六七八九".indexOf(numeral) + 1 : 0;
}

/** Chinese numbers up to 99 become digits. By pinyin, 八年级 would come before 七年级. */
function withDigits(name: string): string {
  return name.replace(
    /([一二三四五六七八九])?十([一二三四五六七八九])?|[一二三四五六七八九]/g,
    (whole, tens, ones) =>
      `${whole.includes("十") ? (digit(tens) || 1) * 10 + digit(ones) : digit(whole)} `,
  );
}

export function compareClasses(a: string, b: string): number {
  return collator.compare(withDigits(a), withDigits(b));
}
