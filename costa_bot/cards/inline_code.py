"""Another name for `root.markdown.as_code`."""

from costa_bot.root.markdown import as_code

inline_code = as_code
