"""Piper behind OpenAI's /audio/speech. Its first line of output is its base URL.

Usage: voice.py FOLDER, where prepare.py has downloaded the voice.
"""

import io
import json
import sys
import wave
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from piper import PiperVoice, SynthesisConfig

[model] = Path(sys.argv[1]).glob("downloads/**/*.onnx")
voice = PiperVoice.load(model)


class Speech(BaseHTTPRequestHandler):
    def do_POST(self):
        order = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if (self.path, order["response_format"]) != ("/v1/audio/speech", "wav"):
            return self.send_error(400)
        sound = io.BytesIO()
        with wave.open(sound, "wb") as wav:
            # With no noise a sentence is the same every time.
            voice.synthesize_wav(order["input"], wav, SynthesisConfig(noise_scale=0, noise_w_scale=0))
        self.send_response(200)
        self.send_header("content-type", "audio/wav")
        self.send_header("content-length", sound.tell())
        self.end_headers()
        self.wfile.write(sound.getvalue())


server = HTTPServer(("127.0.0.1", 0), Speech)
print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
server.serve_forever()
