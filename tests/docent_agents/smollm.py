"""Fetch SmolLM2-135M-Instruct (Hugging Face, Apache-2.0) and write it as GGUF.

The publisher's files are safetensors, and llama.cpp's own converter needs PyTorch.
The format is described in ggml's `docs/gguf.md`.
"""

import json
import struct
from urllib.request import urlretrieve

import numpy as np

SOURCE = "https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main"
ALIGNMENT = 32
NAMES = {
    "model.embed_tokens": "token_embd",
    "model.norm": "output_norm",
    "model.layers": "blk",
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.o_proj": "attn_output",
    **{f"self_attn.{part}_proj": f"attn_{part}" for part in "qkv"},
    **{f"mlp.{part}_proj": f"ffn_{part}" for part in ("gate", "up", "down")},
}
TYPES = {int: (5, "<i"), float: (6, "<f"), bool: (7, "<?")}


def fetch_model(folder):
    """Return the GGUF file in a folder, making it if need be."""
    if not (target := folder / "smollm2-135m-instruct.gguf").exists():
        files = ("config.json", "tokenizer.json", "tokenizer_config.json")
        for name in (*files, "model.safetensors"):
            urlretrieve(f"{SOURCE}/{name}", folder / name)
        config, *tokenizer = (json.loads((folder / n).read_bytes()) for n in files)
        tensors = dict(_tensors(folder / "model.safetensors", config))
        _write(draft := folder / "draft", _metadata(config, *tokenizer), tensors)
        draft.rename(target)
        (folder / "model.safetensors").unlink()
    return target


def _metadata(config, tokenizer, chat):
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    return {
        "general.architecture": "llama",
        "llama.block_count": config["num_hidden_layers"],
        "llama.context_length": config["max_position_embeddings"],
        "llama.embedding_length": config["hidden_size"],
        "llama.feed_forward_length": config["intermediate_size"],
        "llama.attention.head_count": config["num_attention_heads"],
        "llama.attention.head_count_kv": config["num_key_value_heads"],
        "llama.attention.layer_norm_rms_epsilon": config["rms_norm_eps"],
        "llama.rope.freq_base": float(config["rope_theta"]),
        "tokenizer.chat_template": chat["chat_template"],
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "smollm",
        "tokenizer.ggml.tokens": tokens,
        "tokenizer.ggml.token_type": [3 if t in special else 1 for t in tokens],
        "tokenizer.ggml.merges": tokenizer["model"]["merges"],
        "tokenizer.ggml.bos_token_id": config["bos_token_id"],
        "tokenizer.ggml.eos_token_id": config["eos_token_id"],
        "tokenizer.ggml.add_bos_token": False,
    }


def _tensors(path, config):
    with path.open("rb") as file:
        index = json.loads(file.read(length := struct.unpack("<Q", file.read(8))[0]))
    index.pop("__metadata__", None)
    halves = np.memmap(path, "<u2", "r", 8 + length)
    size = config["hidden_size"] // config["num_attention_heads"]
    for source, entry in index.items():
        start, end = entry["data_offsets"]
        # Bfloat16 is the upper half of a float32.
        data = (halves[start // 2 : end // 2].astype("<u4") << 16).view("<f4")
        data, name = data.reshape(entry["shape"]), source
        for theirs, ours in NAMES.items():
            name = name.replace(theirs, ours)
        if "attn_q" in name or "attn_k" in name:
            # llama.cpp rotates neighbouring rows, and Transformers the two halves.
            pairs = data.reshape(-1, 2, size // 2, data.shape[1]).swapaxes(1, 2)
            data = pairs.reshape(data.shape)
        yield name, data.astype("<f2") if data.ndim == 2 else data


def _value(value):
    """Return a value's type number and bytes."""
    if isinstance(value, str):
        return 8, struct.pack("<Q", len(value.encode())) + value.encode()
    if isinstance(value, list):
        head = struct.pack("<IQ", _value(value[0])[0], len(value))
        return 9, head + b"".join(_value(item)[1] for item in value)
    kind, layout = TYPES[type(value)]
    return kind, struct.pack(layout, value)


def _write(path, metadata, tensors):
    with path.open("wb") as file:
        file.write(b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(metadata)))
        for key, value in metadata.items():
            kind, packed = _value(value)
            # Single whole numbers are unsigned.
            kind = 4 if kind == 5 else kind
            file.write(_value(key)[1] + struct.pack("<I", kind) + packed)
        offset = 0
        for name, data in tensors.items():
            shape = struct.pack(f"<I{data.ndim}Q", data.ndim, *data.shape[::-1])
            place = struct.pack("<IQ", data.dtype == "<f2", offset)
            file.write(_value(name)[1] + shape + place)
            offset += data.nbytes + -data.nbytes % ALIGNMENT
        for data in tensors.values():
            file.write(bytes(-file.tell() % ALIGNMENT) + data.tobytes())
