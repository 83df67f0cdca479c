"""Regular expressions that are compiled when first used."""

import importlib
import re

import pytest

from detectors.patterns import LazyPattern, lazy_regex
from tests.test_layout import importers


def test_one_is_compiled_only_when_used_and_keeps_its_flags():
    broken = lazy_regex("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")
    assert lazy_regex("a+", re.IGNORECASE).findall("aA b a") == ["aA", "a"]


def test_all_of_ours_compile():
    modules = map(importlib.import_module, importers(r"detectors\.patterns"))
    patterns = [each for module in modules for each in vars(module).values() if isinstance(each, LazyPattern)]
    assert len(patterns) > 200 and all(each.groups >= 0 for each in patterns)
