"""Makes the clips that the robot plays when it has no voice: 16 kHz, mono, 16-bit.

They are spoken by hexgrad's Kokoro-82M v1.0 in its voice zf_xiaoxiao. The model and the voice are
both under Apache-2.0: https://github.com/hexgrad/kokoro

Usage: make.py VOICE, where VOICE is voices/zf_xiaoxiao.bin of the npm package kokoro-js 1.2.1.
Needs ffmpeg, and onnxruntime and huggingface_hub from PyPI.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession

MODEL = "onnx-community/Kokoro-82M-v1.0-ONNX"
# In Kokoro's phonemes, where the arrows are the four tones.
CLIPS = {
    # 对不起，我现在说不了话，请稍后再试。
    "voiceless": "twei↘pu↘ʨʰi↓, wo↓ ɕjɛ↘nʦai↘ ʂwo→pu↘ljau↓ xwa↘, ʨʰi↓ŋ ʂau→xou↘ ʦai↘ ʂɨ↘.",
    # 设计点用完了，请告诉老师。
    "no-points": "ʂɤ↘ʨi↘tjɛ↓n jʊ↘ŋwa↗n lɤ, ʨʰi↓ŋ kau↘su↘ lau↓ʂɨ→.",
}
TRIM_ONE_END = "silenceremove=start_periods=1:start_threshold=-50dB:start_silence=0.03,areverse"

ids = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())["model"]["vocab"]
model = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
# A voice has a style for each length of text.
styles = np.fromfile(sys.argv[1], np.float32).reshape(-1, 1, 256)

for name, phonemes in CLIPS.items():
    tokens = [0, *(ids[phoneme] for phoneme in phonemes), 0]
    inputs = {"input_ids": [tokens], "style": styles[len(phonemes)], "speed": np.ones(1, np.float32)}
    [samples] = model.run(None, inputs)
    convert = f"ffmpeg -v error -y -f f32le -ar 24000 -i - -af {TRIM_ONE_END},{TRIM_ONE_END} -ar 16000 -bitexact"
    subprocess.run([*convert.split(), Path(__file__).with_name(f"{name}.wav")], input=samples.tobytes(), check=True)
