// 音效是现场合成的，不需要声音文件。
let audio;

export const isMuted = () => localStorage.getItem("muted") === "yes";

export function toggleSound() {
  localStorage.setItem("muted", isMuted() ? "no" : "yes");
}

/** 音高从 from 滑到 to，单位是赫兹。 */
export function beep(from, to, seconds) {
  if (isMuted()) return;
  // 浏览器要等玩家操作过才允许发声，所以用到时再创建。
  audio ??= new AudioContext();
  audio.resume();
  const end = audio.currentTime + seconds;
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: from });
  const volume = new GainNode(audio, { gain: 0.15 });
  tone.frequency.exponentialRampToValueAtTime(to, end);
  volume.gain.exponentialRampToValueAtTime(0.001, end);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(end);
}
