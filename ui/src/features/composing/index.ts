// What every module's message box takes besides typing: speech and pictures.

export { typeAtCaret } from "./caret";
export { DropArea, PictureButton, pastePictures, pictureProblem } from "./pictures";
export { useDictation } from "./useDictation";
export { MicrophoneButton, RecordingBar, VoiceProblem } from "./Voice";
