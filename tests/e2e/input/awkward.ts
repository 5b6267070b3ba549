// Text that means something to a page, a query, a header, a path, a shell or a spreadsheet.

/** In every string, so that whatever became of one can be found. */
export const MARK = "怪";
/** The file that a shell leaves if it runs `PRINTABLE.shell`. */
export const TRACE = `${MARK}1`;

/** A field of one line takes each of these as it is, or refuses it. */
export const PRINTABLE = {
  markup: `"><s>${MARK}&amp;`,
  script: `<img src onerror=alert()>${MARK}`,
  quotes: `${MARK}');DELETE--"`,
  wildcards: `%_\\${MARK}`,
  parent: `../../${MARK}`,
  device: `CON.${MARK}`,
  shell: `-x$(>${TRACE})\`>${TRACE}\`;>${TRACE}`,
  formula: `=1+1&"${MARK}"`,
  emoji: `${MARK}👩‍👩‍👧`,
};

/** These may also be cleaned or shortened. */
export const UNPRINTABLE = {
  header: `${MARK}\r\nx-injected: 1`,
  bidi: `${MARK}\u202egpj.exe`,
  nul: `${MARK}\0a`,
  separator: `${MARK}\u2028a`,
  // It does not compress, so it is more than PostgreSQL can index.
  long:
    MARK +
    Array.from({ length: 3000 }, (_, at) =>
      String.fromCharCode(0x4e00 + ((at * at * 7919 + at) % 20_000)),
    ).join(""),
};

export const AWKWARD = { ...PRINTABLE, ...UNPRINTABLE };
