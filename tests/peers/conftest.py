"""Tiny models, written by transformers."""

import pytest

VOCABULARY = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    *"山田太郎京都様はにa。[]",
    "Ta",
    "##ro",
]
BIO = {"山": "B-PER", "田": "I-PER", "京": "B-LOC", "都": "I-LOC", "Ta": "B-PER", "様": "B-MISC"}


@pytest.fixture
def classifier(tmp_path):
    """Saves a BERT that gives each token the class that `tags` names, whatever its context."""
    import torch
    import transformers

    def save(tags=BIO, *, slow=False):
        folder = tmp_path / "model"
        classes = ["O", *dict.fromkeys(tags.values())]
        config = transformers.BertConfig(
            vocab_size=len(VOCABULARY),
            hidden_size=16,
            num_hidden_layers=1,
            num_attention_heads=1,
            intermediate_size=4,
            max_position_embeddings=24,
            id2label=dict(enumerate(classes)),
        )
        model = transformers.BertForTokenClassification(config).requires_grad_(False)
        for name, weights in model.named_parameters():
            weights.fill_(name.endswith("LayerNorm.weight"))
        for row, token in enumerate(VOCABULARY):
            model.bert.embeddings.word_embeddings.weight[
                row, classes.index(tags.get(token, "O"))
            ] = 1
        model.classifier.weight.copy_(torch.eye(len(classes), 16))
        model.save_pretrained(folder)
        if slow:
            (folder / "vocab.txt").write_text("\n".join(VOCABULARY), encoding="utf-8")
            tokenizer = transformers.BertJapaneseTokenizer(
                folder / "vocab.txt",
                word_tokenizer_type="basic",
                subword_tokenizer_type="character",
            )
        else:
            vocabulary = {token: row for row, token in enumerate(VOCABULARY)}
            tokenizer = transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False)
        tokenizer.save_pretrained(folder)
        return folder

    return save
