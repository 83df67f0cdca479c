"""What a failed request means: whose fault it is, and when to try again."""

from notifiers.base import DeliveryError

SEND_TIMEOUT = 30.0
"""Seconds that one attempt may take in all."""

_WAIT_FOR_A_FIX = 300.0
_WAIT_WHEN_THROTTLED = 60.0


def destination_fault(reason: str) -> DeliveryError:
    """Nothing gets through until a person acts. The message itself is fine, so it is kept."""
    return DeliveryError(reason, retry_after=_WAIT_FOR_A_FIX)


def throttled(service: str, retry_after: float | None = None) -> DeliveryError:
    return DeliveryError(f"{service} asks for fewer messages", retry_after=retry_after or _WAIT_WHEN_THROTTLED)


def timed_out(service: str) -> DeliveryError:
    return DeliveryError(f"{service} did not answer in time; check the network")


def http_failure(service: str, status: int, detail: str = "", retry_after: float | None = None) -> DeliveryError:
    answer = f"HTTP {status}: {detail}" if detail else f"HTTP {status}"
    if status == 429:
        return throttled(service, retry_after)
    if status in (400, 413, 422):
        return DeliveryError(f"{service} refused this message ({answer})", permanent=True)
    if status >= 500 or status in (408, 425):
        return DeliveryError(f"{service} is having trouble ({answer})", retry_after=retry_after)
    return destination_fault(f"{service} does not accept this URL ({answer}); check it, or create a new one")
