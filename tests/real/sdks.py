"""Calls Alibaba's and Volcengine's own SDKs, both pointed at one vendor double.

Usage: sdks.py ORIGIN KEY. Each line of input is a JSON pair of a function's name and its
arguments. Each line of output is what it returned, or the error that Ark's SDK raised.
"""

import json
import sys
from operator import attrgetter
from types import SimpleNamespace

import dashscope
from dashscope.aigc.image_generation import ImageGeneration
from volcenginesdkarkruntime import Ark
from volcenginesdkarkruntime._exceptions import ArkAPIStatusError

origin, key = sys.argv[1:]
dashscope.base_http_api_url, dashscope.api_key = f"{origin}/api/v1", key
sdks = SimpleNamespace(
    ImageGeneration=ImageGeneration,
    ImageSynthesis=dashscope.ImageSynthesis,
    MultiModalConversation=dashscope.MultiModalConversation,
    VideoSynthesis=dashscope.VideoSynthesis,
    ark=Ark(base_url=f"{origin}/api/v3", api_key=key, max_retries=0),
)

for line in sys.stdin:
    name, arguments = json.loads(line)
    try:
        result = attrgetter(name)(sdks)(**arguments)
    except ArkAPIStatusError as error:
        result = {"raised": type(error).__name__, "code": error.code}
    print(json.dumps(result, default=lambda model: model.model_dump()), flush=True)
