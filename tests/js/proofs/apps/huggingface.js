const model = "sentence-transformers/all-MiniLM-L6-v2";
/** The made-up token is never sent. */
const hf =
  "HF_HUB_DISABLE_IMPLICIT_TOKEN=1 HF_HUB_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_UPDATE_CHECK=1 hf";

export default {
  version: `${hf} version | grep -o '[0-9][0-9.]*$'`,
  files: {
    ".cache/huggingface/token": "hf_madeup",
    ".cache/huggingface/stored_tokens": "[shop]\nhf_token = hf_madeup\n",
  },
  setUp: `${hf} download ${model} config.json --local-dir models/minilm`,
  use: `
    ${hf} download ${model} config.json vocab.txt
    cmp .cache/huggingface/hub/models--*/snapshots/*/config.json models/minilm/config.json`,
  works: "grep hidden_size models/minilm/config.json",
  caches: "echo ~/.cache/huggingface/hub",
  precious: ["models/minilm"],
};
