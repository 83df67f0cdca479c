"""Deliver one message to one service."""

from notifiers.base import Button, DeliveryError, Message, Notifier

__all__ = ["Button", "DeliveryError", "Message", "Notifier"]
