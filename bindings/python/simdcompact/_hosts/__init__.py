"""One adapter for each host library. Only the adapters know their libraries' types and rules."""

from .base import Host, choose_host, find_host
from .numpy import NUMPY

__all__ = ["NUMPY", "Host", "choose_host", "find_host"]
