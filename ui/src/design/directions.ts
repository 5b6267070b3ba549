/** Spells out the invisible signs that reorder text, with which a command can read as another. */
export function revealDirections(text: string): string {
  return text.replace(/\p{Bidi_Control}/gu, (sign) => {
    const number = sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    return `⟨U+${number}⟩`;
  });
}
