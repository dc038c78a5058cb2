"""Taking in the files that the owner hands over."""

from costa_bot.engine.registry import Feature
from costa_bot.features.files.uploads import Add, FileUploads

FEATURE = Feature((Add, FileUploads))
