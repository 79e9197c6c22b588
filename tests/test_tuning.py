import os

import pytest

from blackgram.commands.tuning import avoid_slow_sorting


@pytest.mark.parametrize(
    ("vendor", "family", "flag", "given", "is_tuned"),
    [
        ("AuthenticAMD", 25, "avx512f", {}, True),
        ("AuthenticAMD", 25, "avx2", {}, False),
        ("AuthenticAMD", 26, "avx512f", {}, False),
        ("GenuineIntel", 6, "avx512f", {}, False),
        # NumPy refuses to load when both are set.
        ("AuthenticAMD", 25, "avx512f", {"NPY_ENABLE_CPU_FEATURES": "X86_V3"}, False),
    ],
)
def test_only_zen_4_loses_avx512(tmp_path, monkeypatch, vendor, family, flag, given, is_tuned):
    described = tmp_path / "cpuinfo"
    described.write_text(
        f"vendor_id\t: {vendor}\ncpu family\t: {family}\nflags\t: fpu {flag} rdseed\n"
    )
    monkeypatch.setattr(os, "environ", dict(given))
    avoid_slow_sorting(described)
    assert ("NPY_DISABLE_CPU_FEATURES" in os.environ) == is_tuned
