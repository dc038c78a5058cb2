# /// script
# requires-python = ">=3.11"
# dependencies = ["gguf", "huggingface-hub", "ml-dtypes", "safetensors"]
# ///
"""Downloads a SmolLM2 model and writes it as an 8-bit GGUF file for llama.cpp.

    uv run benchmarks/local_model/convert.py HuggingFaceTB/SmolLM2-360M-Instruct smol.gguf

SmolLM2's own chat template has no tools, so serve it with the one beside this script.
"""

import argparse
import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches numpy bfloat16, which the weights are stored in.
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open

FILES = ["config.json", "tokenizer.json", "model.safetensors"]
EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def convert(folder: Path, target: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, config, json.loads((folder / "tokenizer.json").read_bytes()))
    _add_weights(writer, config, folder / "model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict, tokenizer: dict) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _add_weights(writer: gguf.GGUFWriter, config: dict, file: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(file, "numpy") as weights:
        for key in weights.offset_keys():
            name = names.get_name(key, try_suffixes=(".weight",))
            values = weights.get_tensor(key).astype(np.float32)
            if "attn_q" in name:
                values = _interleaved(values, config["num_attention_heads"])
            elif "attn_k" in name:
                values = _interleaved(values, config["num_key_value_heads"])
            if values.ndim == 1:
                writer.add_tensor(name, values)
            else:
                writer.add_tensor(name, gguf.quantize(values, EIGHT_BITS), raw_dtype=EIGHT_BITS)


def _interleaved(values: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a head, where transformers rotates its two halves."""
    return values.reshape(heads, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="its name on Hugging Face, or a folder")
    parser.add_argument("target", type=Path)
    args = parser.parse_args()
    is_folder = Path(args.model).is_dir()
    source = args.model if is_folder else snapshot_download(args.model, allow_patterns=FILES)
    convert(Path(source), args.target)
