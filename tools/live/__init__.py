"""Sliders that need no Python: record a lesson's explorers, for player.js to show."""

from tools.live.lessons import record

__all__ = ["record"]
