"""Build the bundled model again, after a change to the features, the word list or the invented journals."""

from kgplugin.lines.classifier import BUNDLED, LineClassifier

if __name__ == "__main__":
    BUNDLED.write_text(LineClassifier().train_on_synthetic().to_json() + "\n", encoding="utf-8")
