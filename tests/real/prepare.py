"""Puts Whisper in whisper.cpp's format, and a clip that Piper speaks, into a folder.

Usage: prepare.py FOLDER SENTENCE
"""

import json
import struct
import sys
import wave
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from safetensors.numpy import load_file

WHISPER = "openai/whisper-tiny"
# Trained on the LJ Speech recordings, which are in the public domain.
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"

# From transformers' names of tensors to whisper.cpp's, in this order.
RENAMES = {
    "model.": "",
    "layers.": "blocks.",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "final_layer_norm": "mlp_ln",
    "_layer_norm": "_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
}
SIZES = """vocab_size max_source_positions d_model encoder_attention_heads encoder_layers
max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins""".split()

folder, sentence = Path(sys.argv[1]), sys.argv[2]


def download(repository, name):
    return hf_hub_download(repository, name, local_dir=folder / "downloads")


def whisper_json(name):
    return json.loads(Path(download(WHISPER, name)).read_bytes())


def integers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def vocabulary():
    """GPT-2's tokens spell each byte as a printable character."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable} | {chr(256 + n): byte for n, byte in enumerate(others)}
    ids = whisper_json("vocab.json")
    return [bytes(byte_of[character] for character in token) for token in sorted(ids, key=ids.get)]


def ggml():
    config, magic, is_half = whisper_json("config.json"), 0x67676D6C, 1
    yield integers(magic, *(config[size] for size in SIZES), is_half)
    filters = np.array(whisper_json("preprocessor_config.json")["mel_filters"], np.float32)
    yield integers(*filters.shape) + filters.tobytes()
    tokens = vocabulary()
    yield integers(len(tokens)) + b"".join(integers(len(token)) + token for token in tokens)
    for name, tensor in load_file(download(WHISPER, "model.safetensors")).items():
        for old, new in RENAMES.items():
            name = name.replace(old, new)
        is_half = tensor.ndim > 1 and "positional" not in name
        if "conv" in name and name.endswith("bias"):
            tensor = tensor.reshape(-1, 1)
        yield integers(tensor.ndim, len(name), is_half, *reversed(tensor.shape)) + name.encode()
        yield tensor.astype(np.float16 if is_half else np.float32).tobytes()


(folder / "whisper.bin").write_bytes(b"".join(ggml()))

voice = PiperVoice.load(*(download("rhasspy/piper-voices", name) for name in [VOICE, f"{VOICE}.json"]))
with wave.open(str(folder / "clip.wav"), "wb") as clip:
    # With no noise the clip is the same every time.
    voice.synthesize_wav(sentence, clip, SynthesisConfig(noise_scale=0, noise_w_scale=0))
