"""The modules of scripts/benchmark. docs/performance.md describes the method."""
