"""Chats and issue threads.

``logs``, ``slack`` and ``github`` each give `posts.Post` objects, ``channels`` splits a channel's into
conversations, and ``posts`` makes the table. ``exports`` finds the chats in zip files and Slack's folders.
"""
