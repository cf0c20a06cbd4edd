"""From the conversation table to matrices."""
