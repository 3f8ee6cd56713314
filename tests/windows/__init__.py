"""Run by scripts/test-windows, which prepares Wine and Python for Windows."""

import pytest

pytest.register_assert_rewrite("tests.windows.wine")
