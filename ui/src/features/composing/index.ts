// What every module's message box takes besides typing: speech and pictures.

export { typeAtCaret } from "./caret";
export { focusAtEnd, MessageBox, type MessageBoxProps } from "./MessageBox";
export { DropArea, PictureButton, pastePictures, pictureProblem } from "./pictures";
export { type DictationState, LEVELS_KEPT, useDictation } from "./useDictation";
export { MicrophoneButton, RecordingBar, VoiceProblem } from "./Voice";
