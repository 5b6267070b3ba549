import { Eye, EyeOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./Button";
import { TextInput, type TextInputProps } from "./TextInput";

/** A password or key, hidden until the user asks to see it. */
export function SecretInput(props: Omit<TextInputProps, "type" | "trailing">): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <TextInput
      {...props}
      type={shown ? "text" : "password"}
      trailing={
        <IconButton
          size="sm"
          icon={shown ? EyeOff : Eye}
          label={shown ? "隐藏内容" : "显示内容"}
          onClick={() => setShown(!shown)}
        />
      }
    />
  );
}
