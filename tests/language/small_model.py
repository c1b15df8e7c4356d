"""A real model behind llama.cpp: SmolLM2-135M-Instruct, by Hugging Face, under the Apache 2.0 licence."""

import json
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np

from tests.support import free_address, need, need_module, wait_for

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"


def _convert(source, target):
    """Its publisher has it as safetensors, and llama.cpp reads only GGUF."""
    gguf, safetensors = need_module("gguf"), need_module("safetensors")
    config = json.loads((source / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((source / "tokenizer.json").read_text())
    numbers, special = tokenizer["model"]["vocab"], {each["id"] for each in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(numbers, key=numbers.get))
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if id in special else kinds.NORMAL for id in range(len(numbers))])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in safetensors.deserialize((source / "model.safetensors").read_bytes()):
        bits = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16  # From bfloat16.
        weights = bits.view(np.float32).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):  # The two libraries pair a head's dimensions differently.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        known_as = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(known_as, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def served(folder):
    """Gives the variables with which a bot reaches it."""
    server, address = need("llama-server"), free_address()
    files = ["config.json", "tokenizer*.json", "model.safetensors"]
    source = need_module("huggingface_hub").snapshot_download(NAME, allow_patterns=files)
    _convert(Path(source), folder / "model.gguf")

    def is_ready():
        assert process.poll() is None, (folder / "server.log").read_text()
        with suppress(httpx.HTTPError):
            return httpx.get(f"http://{address}/health").is_success

    words = [
        server,
        "-m",
        folder / "model.gguf",
        "-c",
        "8192",
        "-np",
        "1",
        "-t",
        "1",
        "--port",
        address.split(":")[1],
    ]
    with (folder / "server.log").open("w") as log, subprocess.Popen(words, stdout=log, stderr=log) as process:
        try:
            wait_for(is_ready)
            yield {"OPENAI_BASE_URL": f"http://{address}/v1", "OPENAI_API_KEY": ""}
        finally:
            process.terminate()
