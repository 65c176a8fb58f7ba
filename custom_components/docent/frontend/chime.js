// The alert sound. A browser plays none until someone has touched the page.

const TONES = { 1: [988, 740, 988, 740], 2: [659, 880] };
const TONE_SECONDS = 0.2;

let audio;

export const canChime = () => audio?.state === "running";

/** Ask for sound, and call back whenever that is granted or withdrawn. */
export function wakeChime(onChange) {
  audio ??= new AudioContext();
  audio.onstatechange = onChange;
  return audio.resume();
}

export function chime(priority) {
  if (!canChime()) return;
  TONES[priority].forEach((frequency, index) => {
    const start = audio.currentTime + index * TONE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.5, start);
    volume.gain.exponentialRampToValueAtTime(0.01, start + TONE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + TONE_SECONDS);
  });
}
