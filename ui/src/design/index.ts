// The shared components. Colours, type and shadows are the tokens in `theme.css`.
export { Avatar, type AvatarProps } from "./Avatar";
export { afterPaint } from "./afterPaint";
export { Badge } from "./Badge";
export { Button, type ButtonProps, IconButton } from "./Button";
export { ChangePasswordDialog } from "./ChangePasswordDialog";
export { Checkbox, Switch } from "./Checkbox";
export { type Choice, ChoiceCards } from "./ChoiceCards";
export { Combobox } from "./Combobox";
export { ConfirmDialog } from "./ConfirmDialog";
export { CopyButton } from "./CopyButton";
export { copyLater, copyText } from "./clipboard";
export { useCompositionGuard } from "./composition";
export { BareDialog, Dialog, DialogBody, DialogFrame, Drawer } from "./Dialog";
export { revealDirections } from "./directions";
export { EmptyState } from "./EmptyState";
export { ErrorBoundary } from "./ErrorBoundary";
export { ErrorDetail } from "./ErrorDetail";
export { ErrorNotice } from "./ErrorNotice";
export { Field } from "./Field";
export { FileInput } from "./FileInput";
export { Fold } from "./Fold";
export { type Fields, Form, type Problems, useFields } from "./Form";
export { FormDialog } from "./FormDialog";
export { focusInvalid } from "./focus";
export { formatDuration, formatSize, formatWhen } from "./format";
export { ItemRow } from "./ItemRow";
export { Finished, Running } from "./JobSteps";
export { keyboardScroll } from "./keyboardScroll";
export { Loaded } from "./Loaded";
export { LoadFailed } from "./LoadFailed";
export { LoadMore } from "./LoadMore";
export { Logo } from "./Logo";
export {
  ContextMenu,
  Menu,
  MenuGroup,
  MenuItem,
  MenuRadioGroup,
  MenuRadioItem,
  MenuSeparator,
  Submenu,
} from "./Menu";
export { MorePages } from "./MorePages";
export { iconSlotStyle, NavRow, rowStyle } from "./NavRow";
export { NewPassword, newPasswordProblems, noNewPassword } from "./NewPassword";
export { Notice } from "./Notice";
export { OutsideLink } from "./OutsideLink";
export { PackageContents } from "./PackageContents";
export { Page } from "./Page";
export { Progress } from "./Progress";
export { type Palette, palettes, pickByTitle } from "./palettes";
export { onMac, revealLabel } from "./platform";
export { QrCode } from "./QrCode";
export { Row, Rows, RowText } from "./Rows";
export { SearchBox } from "./SearchBox";
export { SecretInput } from "./SecretInput";
export { Section } from "./Section";
export { Select, type SelectOption } from "./Select";
export { Slider } from "./Slider";
export { Loading, Spinner } from "./Spinner";
export { matchesSearch } from "./search";
export { optionStyle, popupStyle } from "./styles";
export { type Segment, Segmented, Tabs } from "./Tabs";
export { TextArea, type TextAreaProps } from "./TextArea";
export { TextInput, type TextInputProps } from "./TextInput";
export { Toaster, toast } from "./Toast";
export { Tooltip } from "./Tooltip";
export { Transcript } from "./Transcript";
export { useCountdown } from "./useCountdown";
export { useFollow } from "./useFollow";
export { useInView } from "./useInView";
export { useObjectUrl } from "./useObjectUrl";
export { useSettled } from "./useSettled";
export { togglePlaying, VideoPlayer } from "./VideoPlayer";
