import { Search, X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { IconButton } from "./Button";
import { TextInput } from "./TextInput";
import { PAUSE_MS } from "./useSettled";

type SearchBoxProps = {
  label: string;
  placeholder: string;
  /** What is being searched for. Changing it replaces what is typed. */
  words: string;
  onSearch: (words: string) => void;
};

/** Searches once the typing pauses, but not for what an input method is still spelling. */
export function SearchBox({ label, placeholder, words, onSearch }: SearchBoxProps): ReactNode {
  const [typed, setTyped] = useState(words);
  const [known, setKnown] = useState(words);
  const [composing, setComposing] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  const wanted = typed.trim();
  if (words !== known) {
    setKnown(words);
    if (words !== wanted) setTyped(words);
  }

  const search = useEffectEvent(onSearch);
  useEffect(() => {
    if (composing || wanted === words) return undefined;
    const timer = setTimeout(() => search(wanted), wanted ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [composing, wanted, words]);

  function clear(): void {
    setTyped("");
    input.current?.focus();
  }

  return (
    <TextInput
      ref={input}
      type="search"
      icon={Search}
      aria-label={label}
      placeholder={placeholder}
      maxLength={100}
      // Each engine draws a clearing button of its own, which belongs to no icon set of ours.
      className="min-w-48 flex-1 [&_::-webkit-search-cancel-button]:hidden"
      trailing={typed && <IconButton size="sm" icon={X} label="清除" onClick={clear} />}
      value={typed}
      onValueChange={setTyped}
      onCompositionStart={() => setComposing(true)}
      onCompositionEnd={() => setComposing(false)}
    />
  );
}
