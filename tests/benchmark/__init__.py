"""The benchmark: python -m tests.benchmark. See docs/performance.md. It sends only to loopback, and stops by itself."""
