"""Tests of the chat engine."""

import pytest

pytest.register_assert_rewrite(f"{__name__}.bridge_contract")
